// Where output goes: a stdout that fills up, and an `--out` that is no plain file.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  requireNewFile,
  savePassphrases,
} from '../../../../src/core/features/rollout/passphrase-file.ts';
import { writeWhole } from '../../../../src/core/platform/files/write.ts';
import { inShell } from '../../../faults/confined.ts';
import { startFleet } from '../../../support/cli.ts';

const { home } = await startFleet({ consoles: [{ name: 'office', clients: 60 }] });
const newFolder = () => fs.mkdtempSync(join(home.directory, 'out-'));

function newPipe() {
  const path = join(newFolder(), 'pipe');
  execFileSync('mkfifo', [path]);
  return path;
}

describe('when stdout is a file with room for only part of the output', () => {
  /** The file is nearly at the size limit already, which leaves the store room to work. */
  async function runningOut(line, redirect = '') {
    const path = join(newFolder(), 'stdout');
    fs.writeFileSync(path, '');
    fs.truncateSync(path, 8192 * 1024 - 100);
    return inShell(home, `ulimit -f 8192; exec "$@" >> '${path}' ${redirect}`, line.split(' '));
  }

  test.each([
    ...['table', 'json', 'jsonl', 'csv', 'yaml'].map(
      (format) => `client list -c office -o ${format}`,
    ),
    'store backup --out -',
    'client list --help',
    '--help',
  ])('%s fails plainly', async (line) => {
    const { code, stderr } = await runningOut(line);
    expect([code, stderr]).toEqual([1, expect.stringContaining('Error: The output was cut off')]);
    expect(stderr).not.toMatch(/\n\s+at /);
  });

  test('it exits 1 even if stderr is the same file', async () => {
    expect((await runningOut('client list -c office', '2>&1')).code).toBe(1);
  });
});

describe('--out', () => {
  const REPORT = ['fleet', 'report', '--out'];

  test.each(['an existing', 'a missing'])('follows symlinks to %s file', async (kind) => {
    const folder = newFolder();
    const [link, next, target] = ['link', 'deep/er/next', 'deep/file'].map((name) =>
      join(folder, name),
    );
    fs.mkdirSync(join(folder, 'deep/er'), { recursive: true });
    fs.symlinkSync('deep/er', join(folder, 'short'));
    fs.symlinkSync('short/next', link);
    fs.symlinkSync('../file', next);
    if (kind === 'an existing') fs.writeFileSync(target, 'old');
    await writeWhole(link, 'new');
    expect([fs.readlinkSync(link), fs.readlinkSync(next)]).toEqual(['short/next', '../file']);
    expect([fs.readFileSync(target, 'utf8'), fs.statSync(target).mode & 0o777]).toEqual([
      'new',
      0o600,
    ]);
  });

  test('names a loop of symlinks, and a folder', async () => {
    const loop = join(newFolder(), 'loop');
    fs.symlinkSync('loop', loop);
    await expect(writeWhole(loop, 'x')).rejects.toThrow(/Cannot write.*symbolic links/);
    await expect(writeWhole(newFolder(), 'x')).rejects.toThrow(/Cannot write.*directory/);
  });

  test('writes into a named pipe, and counts the bytes', async () => {
    const pipe = newPipe();
    const [{ bytes }, page] = await Promise.all([home.ok([...REPORT, pipe]), readFile(pipe)]);
    expect(String(page)).toMatch(/<\/html>\s*$/);
    expect([bytes, fs.lstatSync(pipe).isFIFO()]).toEqual([page.length, true]);
  });

  test("stops waiting for a pipe's reader when interrupted", async () => {
    const interrupt = new AbortController();
    const writing = writeWhole(newPipe(), 'x', interrupt.signal);
    interrupt.abort();
    await expect(writing).rejects.toMatchObject({ name: 'AbortError' });
  });

  test.each([
    ['/dev/stdout', '>>'],
    ['/dev/fd/3', '3>>'],
  ])('%s adds only the file to what the shell opened', async (out, redirect) => {
    const path = join(newFolder(), 'log');
    fs.writeFileSync(path, 'before\n');
    expect((await inShell(home, `exec "$@" ${redirect} '${path}'`, [...REPORT, out])).code).toBe(0);
    expect(fs.readFileSync(path, 'utf8')).toMatch(/^before\n<!doctype[^]*<\/html>\s*$/i);
  });
});

describe('new passphrases', () => {
  const rows = [
    { controller: 'c', console: null, site: 's', ssid: 'Staff', passphrase: 'abcd-efgh' },
  ];
  async function save(path) {
    await requireNewFile(path);
    return savePassphrases(path, rows, new AbortController().signal);
  }

  test('go through a symlink, but never over a file that exists', async () => {
    const folder = newFolder();
    const link = join(folder, 'link');
    fs.symlinkSync('staff.csv', link);
    const discard = await save(link);
    expect(fs.readFileSync(join(folder, 'staff.csv'), 'utf8')).toContain('abcd-efgh');
    await expect(save(link)).rejects.toThrow('exists already');
    await discard();
    expect(fs.readdirSync(folder)).toEqual(['link']);
  });

  test('go into a pipe, but not into a device that would lose them', async () => {
    const pipe = newPipe();
    const [discard, csv] = await Promise.all([save(pipe), readFile(pipe, 'utf8')]);
    await discard();
    expect([csv, fs.lstatSync(pipe).isFIFO()]).toEqual([
      expect.stringContaining('abcd-efgh'),
      true,
    ]);
    await expect(requireNewFile('/dev/null')).rejects.toMatchObject({ code: 'invalid_input' });
  });
});
