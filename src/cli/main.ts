import { readFileSync } from 'node:fs';
import { overview, type Project } from './overview.ts';
import { outputDrained, watchOutput } from './stdio.ts';

/** Runs one command line and ends the process with its exit code. */
export async function main(typed: string[]): Promise<never> {
  watchOutput();

  const argv = commandFirst(typed[0] === 'help' ? [...typed.slice(1), '--help'] : typed);
  if (argv[0] === 'version') argv[0] = '--version';
  // An HTTP method is written in capitals, and a command is not.
  if (argv[0] === 'api' && argv[1]) argv[1] = argv[1].toLowerCase();
  // The build writes this from package.json, adding the topics that the commands declare.
  const project = JSON.parse(
    readFileSync(new URL('oclif.json', import.meta.url), 'utf8'),
  ) as Project;
  if (argv[0] === 'mcp' && argv[1] === 'serve') {
    (await import('../mcp/handshake.ts')).answerHandshakeEarly(argv.slice(2), project.version);
  }
  if (argv.every((word) => word === '--help' || word === '-h')) {
    process.stdout.write(overview(project));
  } else {
    await (await import('./dispatch.ts')).dispatch(argv, project);
  }
  // A name lookup cannot be cancelled, and would otherwise hold the process after its answer.
  await outputDrained();
  process.exit();
}

/** oclif wants the command first, and people type `unifi --demo fleet health`. */
function commandFirst(argv: string[]): string[] {
  const [first = ''] = argv;
  const width = ['--demo', '--local', '--json'].includes(first)
    ? 1
    : ['-c', '--controller'].includes(first)
      ? 2
      : 0;
  if (width === 0 || argv.length <= width) return argv;
  return [...commandFirst(argv.slice(width)), ...argv.slice(0, width)];
}
