import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Home, PROGRAM, startFleet } from '../support/cli.ts';

describe('bad usage', () => {
  test.each([
    ['flet health', 'unifi fleet health'],
    ['device lst --demo', 'unifi device list'],
    ['flet', '`unifi fleet`'],
    ['list everything', 'unifi tools search'],
    ['fleet health --fail-on sometimes', 'degraded'],
    ['fleet health --timeout soon', '30s'],
    ['fleet health --label north', 'name=value'],
    ['fleet health --helth ok', '--health'],
    ['health', '`unifi fleet health`'],
    ['device reboot Lobby', 'Did you mean `unifi device restart`'],
    ['wfii list --help', '`unifi wifi list`'],
    ['controller remove', 'unifi controller remove NAME [FLAGS]'],
    ['demo reset --force', 'unifi demo reset [FLAGS]'],
    ['fleet health Bakery', '--site'],
    ['fleet find Lobby AP', 'in quotes'],
    ['device list --csv', '--output csv'],
    ['device list --format csv', 'Did you mean --output?'],
    ['wifi update Staff --password=hunter2', '--passphrase-file'],
    ['token create desk', '--role is required'],
    ['token create desk --role viewer --expires-in-days soon', '--expires-in-days: '],
    ['token create desk --role viewer', '`unifi token create` needs confirmation'],
    ['tools call list_devices --input {oops', 'line 1'],
    ['tools call list_devices --input [1]', 'JSON object'],
  ])('%s exits 2 and points to %s', async (line, pointer) => {
    const { code, stdout, stderr } = await new Home().run(line);
    expect([code, stdout]).toEqual([2, '']);
    expect(stderr).toContain(pointer);
    expect(stderr).toMatch(/^Error: /);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test('is JSON on stdout under --json', async () => {
    const { code, body } = await new Home().json('fleet health --nonsense');
    expect(code).toBe(2);
    expect(body).toEqual({
      error: { code: 'invalid_input', message: expect.any(String), hint: expect.any(String) },
    });
  });

  test('names a setting that is wrong', async () => {
    const error = await new Home({ UNIFI_STDIO_ROLE: 'root' }).fails('controller list');
    expect(error).toMatchObject({ exit: 2, message: expect.stringContaining('UNIFI_STDIO_ROLE') });
  });
});

describe('output', () => {
  test("a controller's names stay text, on a terminal and in a spreadsheet", async () => {
    const { sim, home } = await startFleet({
      consoles: [{ name: 'office', offline: ['Lobby AP'] }],
    });
    sim.device('office', 'Core switch').name = '=HYPERLINK("x")';
    sim.device('office', 'Lobby AP').name = 'Lobby\u001b]0;owned\u0007\u009b2J';
    for (const line of ['device list', 'fleet health', 'device list --json']) {
      const { stdout } = await home.terminal(line, { env: { NO_COLOR: '1' } }).done;
      expect(stdout).toContain('Lobby');
      for (const sequence of ['\u001b]', '\u0007', '\u009b'])
        expect(stdout).not.toContain(sequence);
    }
    expect((await home.run('device list -o csv --fields name')).stdout).toContain(`'=HYPERLINK`);
  });

  test('a partial answer prints the rest, names the gap and exits 3', async () => {
    const { home } = await startFleet({
      consoles: [{ name: 'office' }, { name: 'gone', dead: true }],
    });
    const { code, body, stderr } = await home.json('device list --all-controllers');
    expect([code, body.count]).toEqual([3, 4]);
    expect(body.errors).toMatchObject([{ controller: 'gone', console: null, code: 'unreachable' }]);
    expect(stderr).toContain('gone');
  });

  test('a closed pipe ends quietly', async () => {
    const { home } = await startFleet({ consoles: [{ name: 'office', clients: 3000 }] });
    const script = 'set -o pipefail; "$@" | head -n 1';
    const run = home.spawn('bash', [
      '-c',
      script,
      'bash',
      process.execPath,
      PROGRAM,
      'client',
      'list',
    ]);
    expect(await run.done).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^NAME/),
      stderr: '',
    });
  });

  test('output that cannot be written is a failure', async () => {
    const args = ['-c', '"$@" >/dev/full', 'sh', process.execPath, PROGRAM, 'tools', 'list'];
    expect(await new Home().spawn('sh', args).done).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('ENOSPC'),
    });
  });
});

describe('tools', () => {
  test("describe includes the pipeline's arguments, and call takes a file or stdin", async () => {
    const { home } = await startFleet({ consoles: [{ name: 'office' }] });
    const described = await home.ok('tools describe list_integration_devices');
    expect(described).toMatchObject({ name: 'list_devices', tier: 'read', command: 'device list' });
    expect(Object.keys(described.input_schema.properties)).toEqual(
      expect.arrayContaining(['limit', 'controller', 'site_id']),
    );

    const path = home.file('input.json', '\uFEFF{"limit": 1}\r\n');
    expect((await home.ok(['tools', 'call', 'list_devices', '--input', `@${path}`])).count).toBe(1);
    expect(
      (await home.ok('tools call list_devices --input -', { stdin: '{"limit":2}' })).count,
    ).toBe(2);
  });
});

describe('the demo', () => {
  test("has a few things wrong, and keeps apart from the user's own fleet", async () => {
    const home = new Home({ UNIFI_API_KEY: 'a-real-key', UNIFI_CONTROLLER: 'default' });
    const [{ counts }] = await Promise.all([1, 2, 3].map(() => home.ok('fleet health --demo')));
    expect(Math.min(counts.ok, counts.degraded, counts.down)).toBeGreaterThan(0);
    expect((await home.ok('controller list')).data.map((row) => row.name)).toEqual(['default']);

    await home.ok('controller remove hosted --demo -y');
    expect((await home.fails('site list -c hosted --demo')).code).toBe('not_found');
    await home.run('demo reset');
    expect((await home.ok('site list -c hosted --demo')).count).toBeGreaterThan(1);
  });

  test('is served for other programs, with a controllers file', async () => {
    const home = new Home();
    const server = home.start('demo serve --controllers 30 --out fleet.json');
    await server.until('Serving 30 controllers');
    expect(JSON.parse(readFileSync(`${home.directory}/fleet.json`, 'utf8'))).toHaveLength(30);
    await home.ok('controller import fleet.json -y');
    expect((await home.ok('fleet health')).counts.ok).toBe(30);
    server.child.kill('SIGTERM');
    expect((await server.done).code).toBe(0);
  });
});
