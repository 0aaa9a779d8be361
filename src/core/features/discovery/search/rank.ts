// Orders tools by how well they fit a request. The weights were chosen by cross-validation on the
// example requests; `docs/performance.md` has the method.
import type { ToolEntry } from '../../../tool/entry.ts';
import { memoize } from '../../../util/memoize.ts';
import { sum } from '../../../util/sum.ts';
import { exampleRequests } from './examples.ts';
import { type Intent, intentOf } from './intent.ts';
import { TermIndex } from './term-index.ts';
import { type QueryWord, queryWordsOf, type Sense, termsOf } from './terms.ts';

export interface RankedTool {
  tool: ToolEntry;
  /** Whether enough of the request describes the tool for it to be more than a guess. */
  convincing: boolean;
}

interface WeighedRequest {
  /** For each word, its senses, each weighted by its term's rarity too. */
  words: Sense[][];
  /** How surely the request says each term. */
  said: Map<string, number>;
  /** The request's own words, less those that no tool has, which are mostly names. */
  literal: string[];
  intent: Intent;
}

const TYPO_WEIGHT = 0.6;
/** A word counts by its best sense and a little by the next, so its synonyms cannot outvote other words. */
const SECOND_SENSE = 0.4;
/** "Laptop" and "phone" both mean `client`, and the second adds little. */
const REPEATED_TERM = 0.5;
/** Above 1, one strong tie to a term outweighs several passing mentions. */
const STRENGTH_POWER = 1.3;
/** The bonus for a tool whose whole name is said: "devices" means `list_devices` before `list_pending_devices`. */
const WHOLE_NAME_BONUS = 0.8;
/** The bonus for matching an example. The power keeps it for close matches, as loose ones mislead. */
const EXAMPLE_BONUS = 1.5;
const EXAMPLE_POWER = 5;
/** An everyday tool with no examples matches fewer words than its rivals, which this makes up for. */
const NO_EXAMPLES_FACTOR = 1.2;
/** Everyday tools come before the long tail, and before the cloud's partial view of the fleet. */
const MODULE_WEIGHTS: Record<string, number> = {
  site_manager: 0.85,
  ...Object.fromEntries(
    [
      'protect',
      'access',
      'carrier',
      'mobility',
      'innerspace',
      'connector',
      'api',
      'gateway',
      'bench',
    ].map((module) => [module, 0.9]),
  ),
};
const INTENT_WEIGHTS: Record<Intent, { read: number; write: number }> = {
  question: { read: 1, write: 1 },
  look: { read: 1, write: 0.7 },
  change: { read: 0.6, write: 1 },
  unclear: { read: 1, write: 1 },
};
/** The least share of a perfect score that is convincing. */
const CONVINCING = 0.3;

const indexOf = memoize((tools: ToolEntry[]) => new TermIndex(tools, exampleRequests()));

/** The tools that match, best first. A tool named outright leads, and a question puts reads first. */
export function rank(tools: ToolEntry[], query: string): RankedTool[] {
  const index = indexOf(tools);
  const request = weigh(query, index);
  const perfect = sum(
    request.words.map((senses) => Math.max(...senses.map(({ weight }) => weight))),
  );
  const isNamed = ({ name, command, aliases }: ToolEntry) =>
    [name, command, ...aliases].includes(query.trim());
  const group = (tool: ToolEntry) =>
    isNamed(tool) ? 0 : request.intent === 'question' && tool.mutates ? 2 : 1;
  return tools
    .map((tool) => ({ tool, score: isNamed(tool) ? Infinity : scoreOf(tool, request, index) }))
    .filter(({ score }) => score > 0)
    .sort((one, other) => group(one.tool) - group(other.tool) || other.score - one.score)
    .map(({ tool, score }) => ({ tool, convincing: score >= CONVINCING * perfect }));
}

function weigh(query: string, index: TermIndex): WeighedRequest {
  const typed = queryWordsOf(query);
  const words = typed.map((word) => sensesOf(word, index));
  const literal = new Set(typed.flatMap((word) => word.literal?.term ?? []));
  const surestLast = words.flat().sort((one, other) => one.weight - other.weight);
  return {
    words: words.map((senses) =>
      senses.map(({ term, weight }) => ({ term, weight: weight * index.rarity(term) })),
    ),
    said: new Map(surestLast.map(({ term, weight }) => [term, weight])),
    literal: [...literal].filter((term) => index.has(term)),
    intent: intentOf(query),
  };
}

function sensesOf({ literal, synonyms }: QueryWord, index: TermIndex): Sense[] {
  if (!literal) return synonyms;
  // Only a word that nothing else explains is taken for a typo, or "port" would also find "post".
  if (synonyms.length > 0 || index.has(literal.term)) return [literal, ...synonyms];
  return [
    literal,
    ...index.spellingsOf(literal.term).map((term) => ({ term, weight: TYPO_WEIGHT })),
  ];
}

function scoreOf(tool: ToolEntry, request: WeighedRequest, index: TermIndex): number {
  const matched = wordScore(tool, request, index);
  if (matched === 0) return 0;
  return (
    matched *
    (1 + WHOLE_NAME_BONUS * shareOfNameSaid(tool, request, index)) *
    exampleFactor(tool, request, index) *
    (MODULE_WEIGHTS[tool.module] ?? 1) *
    INTENT_WEIGHTS[request.intent][tool.mutates ? 'write' : 'read']
  );
}

function wordScore(tool: ToolEntry, { words }: WeighedRequest, index: TermIndex): number {
  const counted = new Set<string>();
  let total = 0;
  for (const senses of words) {
    const [best, second] = senses
      .map(({ term, weight }) => {
        const strength = index.strength(term, tool) ** STRENGTH_POWER;
        return { term, score: weight * strength * (counted.has(term) ? REPEATED_TERM : 1) };
      })
      .sort((one, other) => other.score - one.score);
    if (!best?.score) continue;
    counted.add(best.term);
    total += best.score + SECOND_SENSE * (second?.score ?? 0);
  }
  return total;
}

function shareOfNameSaid({ name }: ToolEntry, { said }: WeighedRequest, index: TermIndex): number {
  const terms = termsOf(name);
  const whole = sum(terms.map((term) => index.rarity(term)));
  return whole && sum(terms.map((term) => index.rarity(term) * (said.get(term) ?? 0))) / whole;
}

/** By the Dice coefficient, weighted by rarity, of the request and the tool's nearest example. */
function exampleFactor(tool: ToolEntry, { literal }: WeighedRequest, index: TermIndex): number {
  const examples = index.examplesOf(tool);
  if (examples.length === 0) return tool.module in MODULE_WEIGHTS ? 1 : NO_EXAMPLES_FACTOR;
  const weightOf = (terms: string[]) => sum(terms.map((term) => index.rarity(term)));
  const likeness = (example: Set<string>) => {
    const shared = weightOf(literal.filter((term) => example.has(term)));
    return shared && (2 * shared) / weightOf([...literal, ...example]);
  };
  return 1 + EXAMPLE_BONUS * Math.max(...examples.map(likeness)) ** EXAMPLE_POWER;
}
