import MiniSearch, { type Query } from 'minisearch';
import { stemmer } from 'stemmer';
import type { ToolEntry } from '../pipeline/catalogue.ts';
import { STOP_WORDS, SYNONYMS } from './vocabulary.ts';
import { wordsOf } from './words.ts';

const FIELDS: Record<string, { boost: number; text: (tool: ToolEntry) => string }> = {
  name: { boost: 4, text: (tool) => tool.name },
  tags: { boost: 3, text: (tool) => tool.tags.join(' ') },
  command: { boost: 1.5, text: (tool) => [tool.command, tool.category, ...tool.aliases].join(' ') },
  description: { boost: 1, text: (tool) => tool.description },
};
const SYNONYM_WEIGHT = 0.7;

const indexes = new WeakMap<ToolEntry[], MiniSearch<ToolEntry>>();

/** The tools that match, best first. A tool named outright leads. */
export function rank(tools: ToolEntry[], query: string): ToolEntry[] {
  const index = indexes.get(tools) ?? indexOf(tools);
  indexes.set(tools, index);
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const found = index
    .search(queryOf(query, index))
    .flatMap(({ id }) => byName.get(String(id)) ?? []);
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

function queryOf(text: string, index: MiniSearch<ToolEntry>): Query {
  const words = [...new Set(wordsOf(text))];
  // Only a word that no tool has is taken for a typo, or "port" would also find "sort".
  const unknown = words.filter((word) => word.length > 3 && index.search(word).length === 0);
  return {
    combineWith: 'OR',
    queries: [
      ...words,
      { queries: unknown, fuzzy: (term) => (term.length > 3 ? 2 : 1), prefix: true },
      { queries: synonymsIn(text), boostTerm: () => SYNONYM_WEIGHT },
    ],
  };
}

function synonymsIn(text: string): string[] {
  const stemmed = (phrase: string) => ` ${wordsOf(phrase).map(stemmer).join(' ')} `;
  const said = stemmed(text);
  return Object.entries(SYNONYMS)
    .filter(([word]) => !said.includes(stemmed(word)))
    .filter(([, phrases]) => phrases.some((phrase) => said.includes(stemmed(phrase))))
    .map(([word]) => word);
}
