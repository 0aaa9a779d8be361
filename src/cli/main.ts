import { readFileSync } from 'node:fs';
import { overview, type Project } from './overview.ts';

/** Runs one command line and ends the process with its exit code. */
export async function main(typed: string[]): Promise<never> {
  // A reader that has seen enough, as `head` does, is no failure. The command still finishes.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', onOutputError);
  // Node lets a write past `ulimit -f` fail like any other, until our lock library makes it fatal.
  process.on('SIGXFSZ', () => undefined);

  const argv = commandFirst(typed[0] === 'help' ? [...typed.slice(1), '--help'] : typed);
  if (argv[0] === 'version') argv[0] = '--version';
  // An HTTP method is written in capitals, and a command is not.
  if (argv[0] === 'api' && argv[1]) argv[1] = argv[1].toLowerCase();
  // The build writes this from package.json, adding the topics that the commands declare.
  const project = JSON.parse(
    readFileSync(new URL('oclif.json', import.meta.url), 'utf8'),
  ) as Project;
  if (argv.every((word) => word === '--help' || word === '-h')) {
    process.stdout.write(overview(project));
  } else {
    await (await import('./dispatch.ts')).dispatch(argv, project);
  }
  // A name lookup cannot be cancelled, and would otherwise hold the process after its answer.
  await Promise.all([process.stdout, process.stderr].map(drained));
  process.exit();
}

/** oclif wants the command first, and people type `unifi --demo fleet health`. */
function commandFirst(argv: string[]): string[] {
  const [first = ''] = argv;
  const width = ['--demo', '--json'].includes(first)
    ? 1
    : ['-c', '--controller'].includes(first)
      ? 2
      : 0;
  if (width === 0 || argv.length <= width) return argv;
  return [...commandFirst(argv.slice(width)), ...argv.slice(0, width)];
}

function onOutputError(error: NodeJS.ErrnoException): void {
  if (error.code === 'EPIPE') return;
  if (process.stderr.writable)
    process.stderr.write(`Error: The output was cut off: ${error.message}\n`);
  process.on('exit', () => (process.exitCode = 1));
}

function drained(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write('', resolve));
}
