import MiniSearch, { type SearchResult } from 'minisearch';
import { stemmer } from 'stemmer';
import { summaryOf } from '../../../tool/catalogue.ts';
import { type ToolEntry } from '../../../tool/entry.ts';
import { STOP_WORDS, SYNONYMS } from './vocabulary.ts';
import { wordsOf } from './words.ts';

const FIELDS: Record<string, { boost: number; text: (tool: ToolEntry) => string }> = {
  name: { boost: 4, text: (tool) => tool.name },
  tags: { boost: 3, text: (tool) => tool.tags.join(' ') },
  command: { boost: 1.5, text: (tool) => [tool.command, tool.category, ...tool.aliases].join(' ') },
  summary: { boost: 2, text: summaryOf },
  description: { boost: 0.5, text: (tool) => tool.description },
};
/** An address in a query says what kind of thing is meant, and its digits say nothing. */
const MAC = /\b[\da-f]{2}([:-][\da-f]{2}){5}\b/gi;
const IP = /\b\d{1,3}(\.\d{1,3}){3}\b/g;
const SYNONYM_WEIGHT = 0.7;
/** A longer name is a narrower tool: "devices" means `list_devices` before `list_pending_devices`. */
const NAME_WORD_FACTOR = 0.93;

const indexes = new WeakMap<ToolEntry[], MiniSearch<ToolEntry>>();

/** The tools that match, best first. A tool named outright leads. */
export function rank(tools: ToolEntry[], query: string): ToolEntry[] {
  const index = indexes.get(tools) ?? indexOf(tools);
  indexes.set(tools, index);
  const scores = scoresOf(query.replace(MAC, 'mac').replace(IP, 'ip'), index);
  const scoreOf = ({ name }: ToolEntry) =>
    (scores.get(name) ?? 0) * NAME_WORD_FACTOR ** name.split('_').length;
  const found = tools
    .filter((tool) => scoreOf(tool) > 0)
    .sort((one, other) => scoreOf(other) - scoreOf(one));
  const named = tools.filter((tool) =>
    [tool.name, tool.command, ...tool.aliases].includes(query.trim()),
  );
  return [...new Set([...named, ...found])];
}

function indexOf(tools: ToolEntry[]): MiniSearch<ToolEntry> {
  const boosts = Object.entries(FIELDS).map(([field, { boost }]) => [field, boost] as const);
  const index = new MiniSearch<ToolEntry>({
    fields: Object.keys(FIELDS),
    extractField: (tool, field) => FIELDS[field]?.text(tool) ?? tool.name,
    tokenize: wordsOf,
    processTerm: (word) => (STOP_WORDS.has(word) ? null : stemmer(word)),
    searchOptions: { boost: Object.fromEntries(boosts) },
  });
  index.addAll(tools);
  return index;
}

/** Each word counts once, by its best reading, so that no word's synonyms outvote the others. */
function scoresOf(query: string, index: MiniSearch<ToolEntry>): Map<string, number> {
  const totals = new Map<string, number>();
  for (const word of new Set(wordsOf(query))) {
    const best = new Map<string, number>();
    for (const { id, score } of readingsOf(word, query, index)) {
      best.set(String(id), Math.max(score, best.get(String(id)) ?? 0));
    }
    // The root favours a tool that answers to many words over one that repeats a single word.
    for (const [name, score] of best) totals.set(name, (totals.get(name) ?? 0) + Math.sqrt(score));
  }
  return totals;
}

function readingsOf(word: string, query: string, index: MiniSearch<ToolEntry>): SearchResult[] {
  const literal = index.search(word);
  const meant = synonymsOf(word, query).flatMap((synonym) =>
    index.search(synonym, { boostTerm: () => SYNONYM_WEIGHT }),
  );
  // Only a word that nothing else explains is taken for a typo, or "port" would also find "sort".
  if (literal.length + meant.length > 0 || word.length <= 3) return [...literal, ...meant];
  return index.search(word, { fuzzy: (term) => (term.length > 3 ? 2 : 1), prefix: true });
}

/** The catalogue's words for the phrases of the query that begin with this word. */
function synonymsOf(word: string, query: string): string[] {
  const stemmed = (phrase: string) => ` ${wordsOf(phrase).map(stemmer).join(' ')} `;
  const [start, said] = [stemmed(word), stemmed(query)];
  const isSaid = (phrase: string) => phrase.startsWith(start) && said.includes(phrase);
  return Object.entries(SYNONYMS)
    .filter(([, phrases]) => phrases.map(stemmed).some(isSaid))
    .map(([synonym]) => synonym);
}
