// For each term, the tools that it describes and how strongly.
import { distance } from 'fastest-levenshtein';
import { summaryOf } from '../../../tool/catalogue.ts';
import type { ToolEntry } from '../../../tool/entry.ts';
import { sum } from '../../../util/sum.ts';
import type { ExampleRequests } from './examples.ts';
import { queryWordsOf, stemsOf, termsOf } from './terms.ts';

/**
 * How strongly one mention ties a term to a tool, from 0 to 1. Mentions add up towards 1 and never
 * past it, so a tool with many examples cannot drown out a tool with none.
 */
const FIELDS: [strength: number, text: (tool: ToolEntry) => string][] = [
  [0.6, ({ name }) => name],
  [0.75, ({ tags }) => tags.join(' ')],
  [0.6, summaryOf],
  [0.3, ({ command, category, aliases }) => [command, category, ...aliases].join(' ')],
  [0.2, ({ description }) => description],
  [0.15, argumentsOf],
];
const EXAMPLE_WORD = 0.25;
const EXAMPLE_SYNONYM = 0.15;

/** These fit any subject, so they say less about a tool than their rarity suggests. */
const GENERIC_VERBS = new Set(
  stemsOf('create update delete remove register add change set list get show make new'),
);
const GENERIC_VERB_WEIGHT = 0.7;

const SHORTEST_TYPO = 4;
const SHORTEST_WITH_TWO_SLIPS = 7;

export class TermIndex {
  readonly #strengths = new Map<string, Map<ToolEntry, number>>();
  readonly #examples = new Map<ToolEntry, Set<string>[]>();
  readonly #rarities = new Map<string, number>();
  readonly #size: number;

  constructor(tools: ToolEntry[], examples: ExampleRequests) {
    this.#size = tools.length;
    for (const tool of tools) {
      for (const [strength, text] of FIELDS) this.#add(tool, termsOf(text(tool)), strength);
      const own: Set<string>[] = [];
      this.#examples.set(tool, own);
      for (const words of (examples.get(tool.name) ?? []).map(queryWordsOf)) {
        const literal = words.flatMap((word) => word.literal?.term ?? []);
        const synonyms = words.flatMap((word) => word.synonyms.map(({ term }) => term));
        this.#add(tool, literal, EXAMPLE_WORD);
        this.#add(tool, synonyms, EXAMPLE_SYNONYM);
        own.push(new Set(literal));
      }
    }
    for (const [term, strengths] of this.#strengths) {
      const rarity = Math.log(1 + tools.length / (1 + sum([...strengths.values()])));
      this.#rarities.set(term, rarity * (GENERIC_VERBS.has(term) ? GENERIC_VERB_WEIGHT : 1));
    }
  }

  /** The terms of each of a tool's example requests. */
  examplesOf(tool: ToolEntry): Set<string>[] {
    return this.#examples.get(tool) ?? [];
  }

  has(term: string): boolean {
    return this.#strengths.has(term);
  }

  strength(term: string, tool: ToolEntry): number {
    return this.#strengths.get(term)?.get(tool) ?? 0;
  }

  /** Inverse document frequency: high for a term that few tools have. */
  rarity(term: string): number {
    return this.#rarities.get(term) ?? Math.log(1 + this.#size);
  }

  /** The terms that `typed` may be a misspelling or the start of. */
  spellingsOf(typed: string): string[] {
    if (typed.length < SHORTEST_TYPO) return [];
    const slips = typed.length < SHORTEST_WITH_TWO_SLIPS ? 1 : 2;
    const letters = (word: string) => word.split('').sort().join('');
    return [...this.#strengths.keys()]
      .filter((term) => term.startsWith(typed.charAt(0)))
      .filter(
        (term) =>
          term.startsWith(typed) ||
          distance(term, typed) <= slips ||
          letters(term) === letters(typed),
      );
  }

  #add(tool: ToolEntry, terms: string[], strength: number): void {
    for (const term of new Set(terms)) {
      const tools = this.#strengths.get(term) ?? new Map<ToolEntry, number>();
      this.#strengths.set(term, tools);
      tools.set(tool, 1 - (1 - (tools.get(tool) ?? 0)) * (1 - strength));
    }
  }
}

function argumentsOf({ inputSchema, controls }: ToolEntry): string {
  return Object.entries(inputSchema.properties)
    .filter(([name]) => !controls[name])
    .map(([name, { description }]) => `${name} ${description ?? ''}`)
    .join(' ');
}
