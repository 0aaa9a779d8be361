// Suggests commands when the one typed does not exist.
import type { Config } from '@oclif/core';
import { distance } from 'fastest-levenshtein';
import { catalogue } from '../core/tool/catalogue.ts';
import { invalid, type UnifiError } from '../core/util/errors.ts';

const SUGGESTED = 2;

export async function unknownCommand(argv: string[], config: Config): Promise<UnifiError> {
  const words = leadingWords(argv);
  const commands = config.commands.filter(({ hidden }) => !hidden).map(({ id }) => id.split(':'));
  const { path, stuck } = follow(words, commands);
  const topic = path.join(' ');
  const meant = stuck ? await byMeaning(words.slice(0, path.length + 2), topic) : [topic];
  const suggestions = meant.map((command) => `\`unifi ${command}\``).join(' or ');
  const elsewhere = topic
    ? `\`unifi ${topic} --help\` lists its commands.`
    : 'See `unifi --help`, or `unifi tools search WORDS`.';
  return invalid(
    `"${(words.length > 0 ? words : argv.slice(0, 1)).join(' ')}" is not a command.`,
    [suggestions && `Did you mean ${suggestions}?`, stuck && elsewhere].filter(Boolean).join(' '),
  );
}

/** Whether the line is one command, mistyped, that would still ask before it changed anything. */
export function isHarmlessTypo(argv: string[], config: Config): boolean {
  const id = leadingWords(argv).join(':');
  return (
    !argv.some((word) => /^(--confirm|--yes|-[a-z]*y)/.test(word)) &&
    config.commandIDs.some((known) => known.includes(':') && distance(id, known) <= 2)
  );
}

function leadingWords(argv: string[]): string[] {
  const firstFlag = argv.findIndex((word) => word.startsWith('-'));
  return firstFlag < 0 ? argv : argv.slice(0, firstFlag);
}

/** Matches the words to a command, allowing one typo in each. The remaining words are arguments. */
function follow(words: string[], commands: string[][]) {
  const path: string[] = [];
  for (const word of words) {
    const next = commands
      .filter((command) => path.every((step, index) => command[index] === step))
      .flatMap((command) => command[path.length] ?? []);
    if (next.length === 0) break;
    const [step] = next
      .map((known) => ({ known, typos: typosBetween(word.toLowerCase(), known) }))
      .filter(({ typos }) => typos <= (word.length > 6 ? 2 : 1))
      .sort((one, other) => one.typos - other.typos);
    if (!step) return { path, stuck: true };
    path.push(step.known);
  }
  return { path, stuck: path.length === 0 };
}

/** An abbreviated word, or one with its letters out of order, counts as one typo. */
function typosBetween(typed: string, known: string): number {
  const letters = (word: string) => word.split('').sort().join('');
  const alike = (typed.length > 2 && known.startsWith(typed)) || letters(typed) === letters(known);
  return Math.min(distance(typed, known), alike ? 1 : Infinity);
}

/** "device reboot" is nearest in spelling to `device remove`, and in meaning to `device restart`. */
async function byMeaning(words: string[], topic: string): Promise<string[]> {
  const { rank } = await import('../core/features/discovery/search/rank.ts');
  const tools = catalogue().filter(({ command }) => command?.startsWith(topic && `${topic} `));
  const asked = words.slice(topic ? topic.split(' ').length : 0).join(' ');
  return rank(tools, asked)
    .slice(0, SUGGESTED)
    .flatMap(({ tool }) => tool.command ?? []);
}
