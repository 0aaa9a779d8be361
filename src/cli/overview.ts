// `unifi --help`. It leads with examples, and needs neither oclif nor its manifest to be loaded.
import type { Interfaces } from '@oclif/core';

export interface Project extends Interfaces.PJSON {
  description: string;
  /** The first word of each command, with what it is for. */
  overview: Record<string, string>;
}

const EXAMPLES = {
  'unifi fleet health --demo': 'Look around a simulated fleet',
  'unifi controller add': 'Connect a console or a cloud account',
  'unifi fleet health': 'See what is broken, worst first',
  'unifi fleet find QUERY': 'Find a MAC, an IP address or a name',
  'unifi tools search WORDS': 'Find the command for a job',
};

export function overview({ description, overview: words }: Project): string {
  const commands = Object.entries({ ...words, autocomplete: 'Set up shell completion' });
  return [
    description,
    'USAGE\n  $ unifi COMMAND [--help]',
    `EXAMPLES\n${aligned(Object.entries(EXAMPLES))}`,
    `COMMANDS\n${aligned(commands.sort(([one], [other]) => (one < other ? -1 : 1)))}\n`,
  ].join('\n\n');
}

function aligned(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, purpose]) => `  ${name.padEnd(width)}  ${purpose}`).join('\n');
}
