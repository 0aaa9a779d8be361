import type { Config } from '@oclif/core';
import { invalid, type UnifiError } from '../core/errors.ts';
import { nearest } from '../core/nearest.ts';

export function unknownCommand(argv: string[], config: Config): UnifiError {
  const firstFlag = argv.findIndex((word) => word.startsWith('-'));
  const words = firstFlag > 0 ? argv.slice(0, firstFlag) : argv;
  const commands = config.commandIDs.map((known) => known.replaceAll(':', ' '));
  const firstWords = commands.map((command) => command.replace(/ .*/, ''));
  // What follows the command may be its arguments, so shorter forms are tried too.
  const similar = [3, 2, 1]
    .filter((length) => length <= words.length)
    .map((length) =>
      nearest(words.slice(0, length).join(' '), length === 1 ? firstWords : commands, 3),
    )
    .find((found) => found.length > 0);
  const suggestions = similar?.map((command) => `\`unifi ${command}\``).join(' or ');
  return invalid(
    `"${words.join(' ')}" is not a command.`,
    suggestions
      ? `Did you mean ${suggestions}?`
      : 'See `unifi --help`, or `unifi tools search WORDS`.',
  );
}
