// @module-tag stress
import { readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Home, PROGRAM, ROOT } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { serveHttp } from '../../../support/mcp.ts';
import { CONFIRMED, replica, running, withReplicas } from './support.ts';

const EVERYTHING = join(ROOT, 'node_modules/.bin/mcp-server-everything');
const PATIENT = { timeout: 60_000 };

function everythingStored(home) {
  return readdirSync(home.directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\/(data|config)$/.test(entry.parentPath))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
    .join();
}

describe('real servers', () => {
  it('reads and writes through the filesystem server, started by npx, and ends it', async () => {
    const home = new Home();
    const folder = realpathSync(home.directory);
    const npx = ['npx', '--offline', '--no-update-notifier', '--prefix', ROOT];
    const add = ['mcp', 'upstream', 'add', 'files', '--trust-hints', '-y', '--'];
    const added = await home.run([...add, ...npx, 'mcp-server-filesystem', folder]);
    expect(added.stdout, added.stderr).toMatch(/Added files, which offers \d\d/);

    const found = await home.ok('tools search "read a text file" --category files');
    expect(found.data.slice(0, 3).map(({ name }) => name)).toContain('files__read_text_file');
    const path = join(folder, 'note.txt');
    const write = [
      'tools',
      'call',
      'write_file',
      '--input',
      JSON.stringify({ path, content: 'hi' }),
    ];
    expect((await home.fails(write)).code).toBe('confirmation_required');
    await home.ok([...write, '--confirm']);
    const read = ['tools', 'call', 'files__read_text_file', '--input', JSON.stringify({ path })];
    expect((await home.ok(read)).content).toEqual([{ type: 'text', text: 'hi' }]);
    expect(running('-A').filter((line) => line.includes(folder))).toEqual([]);
  });

  it('gives the everything server its own variables only, and never shows them', async () => {
    const home = new Home({ UNIFI_API_KEY: 'our-own-key', GIVEN: 'given-s3cret' });
    const add = ['mcp', 'upstream', 'add', 'all', '--env', 'GIVEN', '--trust-hints', '-y'];
    expect((await home.run([...add, '--', process.execPath, EVERYTHING])).code).toBe(0);

    const { call } = openCaller(home);
    const { content } = await call('all__get-env', { show_secrets: true }, CONFIRMED);
    expect(JSON.parse(content[0].text)).toMatchObject({ GIVEN: '[redacted]' });
    expect(content[0].text).not.toContain('UNIFI_');
    expect(everythingStored(home)).not.toContain('given-s3cret');

    const steps = [];
    const onProgress = ({ done }) => steps.push(done);
    const slow = { duration: 0.6, steps: 3 };
    await call('trigger-long-running-operation', slow, { ...CONFIRMED, onProgress });
    expect(steps[0]).toBe(1);
    expect((await call('get-sum', { a: 2, b: 3 }, CONFIRMED)).content[0].text).toContain('5');
  });

  it('reaches a replica of this server over HTTP, with a sealed token', async () => {
    const west = new Home();
    const { token } = await west.ok('token create gateway --role viewer --confirm');
    const { url } = await serveHttp(west, { flags: ['--tools', 'all'] });
    const home = new Home({ WEST: token });
    const add = ['mcp', 'upstream', 'add', 'west', '--url', url.href, '--trust-hints', '-y'];
    const typed = await home.fails([...add, '--header', `Authorization: Bearer ${token}`]);
    expect(typed.message).toContain('history');
    await home.ok([...add, '--header', 'Authorization: Bearer ${WEST}']);

    const { call } = openCaller(home, { env: { WEST: undefined } });
    expect((await call('west__list_controllers')).structuredContent).toMatchObject({ count: 0 });
    expect(everythingStored(home)).not.toContain(token);
    const stranger = await call('add_upstream', { name: 'anon', url: url.href }, CONFIRMED);
    expect(stranger.errors).toMatchObject([{ server: 'anon', code: 'auth' }]);

    const config = join(home.directory, 'config/config.json');
    writeFileSync(config, readFileSync(config, 'utf8').replace(url.href, `${url.href}/moved`));
    await expect(call('west__list_controllers')).rejects.toMatchObject({ code: 'credential_key' });
  });

  it('can have itself as an upstream without starting itself without end', async () => {
    const home = new Home();
    const { call } = openCaller(home);
    const command = [process.execPath, PROGRAM, 'mcp', 'serve'];
    await call('add_upstream', { name: 'unifi', command, env: home.env }, CONFIRMED);
    const { server } = await call('unifi__search_tools', { query: 'health' }, CONFIRMED);
    expect(server).toBe('unifi');
  });
});

describe('discovery', () => {
  it('costs a failing server its own tools only, and says why', async () => {
    const home = new Home();
    const entries = ['chatty', 'dead', 'looping'].map((mood) => {
      const [command, ...args] = replica(home, mood, mood).command;
      return [mood, { command, args, env: { LICENCE: 'licence-1234' } }];
    });
    const mcpServers = { ...Object.fromEntries(entries), absent: { command: 'no-such-program' } };
    const file = home.file('servers.json', { mcpServers });
    const { code, body } = await home.json(['mcp', 'upstream', 'import', file, '--confirm']);
    expect(code).toBe(3);
    expect(body.data.map(({ tools }) => tools)).toEqual([4, 0, 0, 0]);
    expect(body.errors.map(({ message }) => message)).toEqual([
      'dead failed. It ended with status 7. It wrote: No licence for [redacted]',
      'looping failed. Its list of tools repeats a page.',
      'absent failed. The program no-such-program was not found.',
    ]);
  });

  it('gives up on a server that never speaks, and ends it', async () => {
    const home = new Home({ UNIFI_GATEWAY_START_TIMEOUT: '2s' });
    const { command } = replica(home, 'a', 'mute');
    const { call, runtime } = openCaller(home);
    const { errors } = await call('add_upstream', { name: 'a', command }, CONFIRMED);
    expect(errors).toMatchObject([{ code: 'timeout' }]);
    await runtime.close();
    expect(running('-A').filter((line) => line.includes(home.directory))).toEqual([]);
  });

  it('is cached, and follows a notice that the list has changed', async () => {
    const { home, a, call } = await withReplicas(['a']);
    expect((await call('list_tools', { server: 'a' })).count).toBe(4);
    expect(a.pids()).toHaveLength(1);
    a.become('grown');
    await home.ok('tools call a__peek');
    expect((await call('search_tools', { query: 'sprout' })).data[0].name).toBe('a__sprout');
  });

  it('runs nothing for a preview, and hides a key among the arguments', async () => {
    const home = new Home();
    const a = replica(home, 'a');
    const command = [...a.command, '--api-key', 'argument-key', 'pg://me:db-password@db/x'];
    const preview = await openCaller(home).call('add_upstream', {
      name: 'a',
      command,
      dry_run: true,
    });
    expect(preview.changes[0].summary).toContain('--api-key [redacted] pg://me:[redacted]@db/x');
    expect(everythingStored(home)).not.toMatch(/argument-key|db-password/);
    expect(a.pids()).toEqual([]);
  });
});

describe('a child that ignores every request to stop, and its own child', () => {
  it('end with a finished command', async () => {
    const { home, a } = await withReplicas(['a']);
    a.become('stubborn');
    await home.ok('tools call a__peek');
    expect(a.pids()).toHaveLength(3);
    await expect.poll(() => running('-p', a.pids().join()), PATIENT).toEqual([]);
  });

  it.each(['SIGINT', 'SIGTERM', 'SIGKILL'])('end when we get %s', async (signal) => {
    const { home, a, call } = await withReplicas(['a']);
    a.become('stubborn');
    const { child, done } = home.start(['tools', 'call', 'a__peek', '--input', '{"hang": true}']);
    await expect.poll(a.calls, PATIENT).toHaveLength(1);
    expect(running('-p', a.pids().join())).toHaveLength(2);
    child.kill(signal);
    expect((await done).code).toBe(signal === 'SIGKILL' ? null : 130);
    await expect.poll(() => running('-p', a.pids().join()), PATIENT).toEqual([]);
    expect((await call('list_upstreams')).data[0].failures).toBe(0);
  });
});
