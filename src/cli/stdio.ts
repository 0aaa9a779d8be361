// Makes a failed write to stdout or stderr fail the command.
import { fstatSync, writeFileSync } from 'node:fs';

let hasFailed = false;

export function watchOutput(): void {
  for (const stream of [process.stdout, process.stderr]) {
    if (fstatSync(stream.fd).isFile()) finishShortWrites(stream);
    stream.on('error', onOutputError);
  }
  // Node lets a write past `ulimit -f` fail like any other, until our lock library makes it fatal.
  process.on('SIGXFSZ', () => undefined);
}

/**
 * When a file has room for only part of a write, Node's stdout drops the rest and reports success.
 * `writeFileSync` goes on to write the rest, and so meets the error.
 */
function finishShortWrites(stream: NodeJS.WriteStream & { fd: number }): void {
  stream._write = (chunk: Buffer, _encoding, done) => {
    try {
      writeFileSync(stream.fd, chunk);
    } catch (error) {
      done(error as Error);
      return;
    }
    done();
  };
}

function onOutputError(error: NodeJS.ErrnoException): void {
  // A reader that has seen enough, as `head` does, is no failure. The command still finishes.
  if (error.code === 'EPIPE') return;
  // Reported once, because stderr may be the same full file.
  if (hasFailed) return;
  hasFailed = true;
  process.on('exit', () => (process.exitCode = 1));
  process.stderr.write(
    `Error: The output was cut off: ${error.message}\nCheck the free space where it is saved.\n`,
  );
}

/** Waits for each part, so that a slow reader cannot make them pile up. Stops if a write fails. */
export async function writeParts(parts: Iterable<string>): Promise<void> {
  for (const part of parts) {
    if (await new Promise((resolve) => process.stdout.write(part, resolve))) return;
  }
}

export async function outputDrained(): Promise<void> {
  const drained = (stream: NodeJS.WriteStream) =>
    new Promise((resolve) => stream.write('', resolve));
  await Promise.all([process.stdout, process.stderr].map(drained));
}
