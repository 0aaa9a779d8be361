// A disk that is full, read-only or damaged, and a reader that has gone. Each ends in a plain
// message, no controller is changed off the record, and what was stored is still there afterwards.
// @module-tag stress
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startFleet } from '../support/cli.ts';
import { heedingModes, inShell, onFullDisk } from './confined.ts';

const RENAME = ['device', 'rename', 'Lobby AP', 'Foyer AP', '--confirm'];
const HEALTH = ['fleet', 'health'];

async function startOffice(office = {}) {
  const { sim, home } = await startFleet({ consoles: [{ name: 'office', devices: 6, ...office }] });
  await home.ok('controller use office');
  await home.ok(HEALTH);
  const changes = () => sim.requests.filter(({ method }) => method !== 'GET');
  async function expectIntact() {
    expect((await home.ok('device list')).count).toBe(6);
    expect(await home.ok('audit verify')).toMatchObject({ ok: true });
  }
  return { sim, home, changes, expectIntact };
}

/** An error that a person can act on: no fault of ours, and no stack. */
function expectPlainFailure({ code, body, stderr }, advice) {
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(body?.error, stderr).toMatchObject({
    code: expect.stringMatching(/^(store_error|file_error|audit_unavailable|credential_key)$/),
    hint: expect.any(String),
  });
  expect(`${body.error.message} ${body.error.hint}`).toMatch(advice);
  expect([1, 4]).toContain(code);
}

describe('on a full disk', () => {
  test('a change is refused before it is sent, whenever the space runs out', async () => {
    const { home, changes, expectIntact } = await startOffice();
    // With none, the store cannot be opened. With a little, it can only be read.
    for (const kilobytes of [0, 32]) {
      // Rows of this size leave no room in the journal for the audit record.
      const long = ['device', 'rename', 'Lobby AP', 'x'.repeat(100), '--confirm'];
      const ended = await onFullDisk(home, long, kilobytes);
      if (ended.code === 0)
        expect((await home.ok('audit search --operation rename_device')).count).toBeGreaterThan(0);
      else expectPlainFailure(ended, /space/);
      expect(changes().length > 0).toBe(ended.code === 0);
    }
    await expectIntact();
  });

  test('a file that is being replaced stays as it was, with no draft beside it', async () => {
    const { home, expectIntact } = await startOffice();
    await home.import(
      Array.from({ length: 50 }, (_, n) => ({ name: `c${n}`, url: '127.0.0.1:9', api_key: 'key' })),
    );
    // This is room for the journal, and not for a copy of the store.
    const path = home.file('backup.json', 'the last good one');
    expectPlainFailure(
      await onFullDisk(home, ['store', 'backup', '--out', path], 96),
      /room|space/,
    );
    expect(readFileSync(path, 'utf8')).toBe('the last good one');
    expect(readdirSync(home.directory).filter((name) => name.startsWith('backup'))).toHaveLength(1);
    await expectIntact();
  });

  test('help, search and the demo say what they can', async () => {
    const { home } = await startOffice();
    expect((await onFullDisk(home, ['tools', 'search', 'restart'])).code).toBe(0);
    expectPlainFailure(await onFullDisk(home, [...HEALTH, '--demo']), /space/);
    expect((await home.ok([...HEALTH, '--demo'])).count).toBeGreaterThan(1);
  });
});

describe('with read-only directories', () => {
  function freeze(directory) {
    const paths = [directory, ...readdirSync(directory).map((name) => join(directory, name))];
    const modes = paths.map((path) => statSync(path).mode);
    paths.forEach((path, index) => chmodSync(path, modes[index] & 0o555));
    const thaw = () => paths.forEach((path, index) => chmodSync(path, modes[index]));
    onTestFinished(thaw);
    return thaw;
  }

  test('a store that cannot be written is named, and nothing is changed', async () => {
    const { home, changes, expectIntact } = await startOffice();
    const thaw = freeze(home.dataDirectory);
    expectPlainFailure(await heedingModes(home, RENAME), /writable/);
    expect(changes()).toEqual([]);
    expect((await heedingModes(home, ['tools', 'search', 'restart'])).code).toBe(0);
    thaw();
    await expectIntact();
  });

  test('preferences are read, and saving one fails plainly', async () => {
    const { home } = await startOffice();
    freeze(home.env.UNIFI_CONFIG_DIR);
    expect((await heedingModes(home, ['device', 'list'])).body).toMatchObject({ count: 6 });
    expectPlainFailure(await heedingModes(home, ['controller', 'use', '--clear']), /permissions/);
  });
});

describe('a damaged', () => {
  const NOISE = Buffer.from('\0\xff{"controller": no'.repeat(200), 'latin1');
  const half = (bytes) => bytes.subarray(0, bytes.length / 2);
  const DAMAGE = {
    'cut short': half,
    overwritten: () => NOISE,
    'spoilt past its first page': (bytes) => Buffer.from(bytes).fill(NOISE, 4096),
  };

  test.each([
    ['data/unifi.db', 'cut short', /damaged/],
    ['data/unifi.db', 'spoilt past its first page', /damaged/],
    ['data/credential.key', 'cut short', /credential\.key/],
    ['data/credential.key', 'overwritten', /credential\.key/],
  ])('%s, %s, is named and left as it is', async (name, damage, advice) => {
    const { home, changes, expectIntact } = await startOffice();
    const path = join(home.directory, name);
    const sound = readFileSync(path);
    const damaged = DAMAGE[damage](sound);
    writeFileSync(path, damaged);
    expectPlainFailure(await home.json(RENAME), advice);
    expect(changes()).toEqual([]);
    expect(readFileSync(path).equals(damaged)).toBe(true);
    writeFileSync(path, sound);
    await expectIntact();
  });

  test('file of preferences is named, and not taken for an empty one', async () => {
    const { home } = await startOffice();
    const path = join(home.env.UNIFI_CONFIG_DIR, 'config.json');
    writeFileSync(path, '{"contr');
    for (const line of ['device list', 'controller use office']) {
      expectPlainFailure(await home.json(line), /config\.json/);
    }
    expect(readFileSync(path, 'utf8')).toBe('{"contr');
  });

  test('usage journal costs only its own lines', async () => {
    const { home } = await startOffice();
    writeFileSync(join(home.dataDirectory, 'usage.jsonl'), `${NOISE}\n[1]\nnull\n`);
    await home.ok('device list');
    expect(JSON.stringify(await home.ok('tools usage'))).toContain('list_devices');
  });

  test('demo is started afresh, or says how to', async () => {
    const { home } = await startOffice();
    await home.ok([...HEALTH, '--demo']);
    const files = readdirSync(home.directory, { recursive: true, withFileTypes: true })
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((path) => /demo.*\.json$/.test(path));
    expect(files).not.toEqual([]);
    for (const path of files) writeFileSync(path, half(readFileSync(path)));
    const ended = await home.json([...HEALTH, '--demo']);
    if (ended.code !== 0) expectPlainFailure(ended, /[Dd]elete/);
  });
});

describe('when the reader has gone', () => {
  // `true` exits at once, so the first write meets a closed pipe.
  const unread = (home, args) => inShell(home, 'set -o pipefail; timeout 100 "$@" | true', args);

  test.each([
    ['help', ['--help']],
    ["a command's help", ['device', 'list', '--help']],
    ['JSON', ['client', 'list', '--json']],
    ['a watch', [...HEALTH, '--watch', '--interval', '100ms', '--json']],
    ['a download', ['protect', 'camera', 'snapshot', 'Gate', '--out', '-']],
    ['an export', ['audit', 'export', '--out', '-']],
    ['a report', ['fleet', 'report', '--out', '-']],
  ])('%s ends quietly', async (_, args) => {
    const { home } = await shared;
    expect(await unread(home, args)).toMatchObject({ code: 0, stderr: '' });
  });
  const shared = startOffice({ applications: ['network', 'protect'] });

  test('a change is still finished and recorded', async () => {
    const { sim, home } = await shared;
    expect((await inShell(home, 'set -o pipefail; "$@" 2>&1 | true', RENAME)).code).toBe(0);
    expect(sim.device('office', 'Foyer AP')).toBeDefined();
    const { data } = await home.ok('audit search --operation rename_device');
    expect(data.map(({ result }) => result)).toContain('success');
  });

  test('the MCP server stops, although its input is still open', async () => {
    const { home } = await shared;
    const { child, done } = home.start('mcp serve', { stdin: null });
    child.stdout.destroy();
    child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
    expect(await done).toMatchObject({ code: 0, stderr: '' });
  });
});
