// `unifi dashboard` on a real pseudo-terminal, read through a terminal emulator.
import { afterEach, describe, expect, test } from 'vitest';
import { KEYS, startOnTerminal } from '../../scripts/emulated-terminal.js';
import { onCleanup, PROGRAM, startFleet } from '../support/cli.ts';
import { openCaller } from '../support/in-process.ts';
import { remoteHome, serveRuntime, startProxy } from '../support/remote.ts';

const HOSTILE = 'Evil\u001b]0;owned\u0007\u001b[31m AP';
const { sim, home } = await startFleet({
  consoles: [
    {
      name: 'depot',
      auth: 'both',
      labels: { region: 'north' },
      devices: [{ name: 'Gateway' }, { name: 'Core switch' }, { name: HOSTILE, state: 'OFFLINE' }],
    },
    { name: 'office', auth: 'both', labels: { region: 'south' } },
  ],
});
const { call, runtime } = openCaller(home, { env: { MCP_SERVER_PORT: '0' } });
await call('fleet_health');
afterEach(() => sim.clearRequests());

const restarts = () => sim.requests.filter(({ path }) => path.endsWith('/actions')).length;
const LOADED = /depot\/Default[^]*Approvals +\S+ waiting/i;

function start({ env = home.env, flags = [], node = [] } = {}) {
  const argv = [process.execPath, ...node, PROGRAM, 'dashboard', ...flags];
  const terminal = startOnTerminal(argv, { env, timeoutMs: 30_000 });
  onCleanup(() => (terminal.close(), terminal.exited));
  const press = (keys, ...patterns) => (terminal.type(keys), terminal.until(...patterns));
  return { ...terminal, press };
}

function expectRestored({ emulator, written }) {
  expect(emulator.buffer.active.type).toBe('normal');
  expect(emulator.modes.wraparoundMode).toBe(true);
  expect(written().lastIndexOf('\u001b[?25h')).toBeGreaterThan(
    written().lastIndexOf('\u001b[?25l'),
  );
}

test('it leads from the worst site to ports and a client, follows a resize, and quits', async () => {
  const terminal = start();
  const { press, until } = terminal;
  const first = await until(LOADED, /Alerts +1 /);
  expect(first).toMatch(/> ▲ degraded +depot\/Default.*\n +● ok +office\/Default/);
  expect(first).toMatch(/Sites +1 degraded +1 ok .* \d+ s old/);
  expect(first.split('\n').at(-1)).toMatch(/\^Q quit$/);

  await press(KEYS.enter, /Evil\\u001b\]0;owned/, /download +[▁-█]+/, /high +Evil/, /Clients +\d/);
  expect(terminal.written()).not.toMatch(/\]0;owned\p{Cc}/u);
  await press(KEYS.escape, /Sites/);

  // A label matches in any letter case, and a byte that is not UTF-8 is harmless.
  await press(Buffer.from([0xa3]), /0 of 2 match/);
  await press(`${KEYS.backspace}SOUTH`, /1 of 2 match/, /> ● ok +office/);
  await press(KEYS.enter, /> Gateway/, /Clients +\d/);
  await press(`${KEYS.down}${KEYS.enter}`, /› Core switch/, /1 Gbit\/s.*Lobby AP/);
  await press(KEYS.escape, /Topology/);
  await press('laptop', /> Laptop/);
  await press(KEYS.enter, /› Laptop/, /Internet +up/);

  terminal.resize(50, 12);
  const small = await until(/^.{42}\d\d:\d\d:\d\d$/m, /\^Q quit$/);
  expect(small).toMatch(/^ unifi /);
  terminal.resize(170, 40);
  await until(/^─{170}$/m, /\^Q quit$/);

  terminal.type(KEYS.ctrl('q'));
  expect(await terminal.exited).toBe(0);
  expectRestored(terminal);
});

test('a change goes through its plan and prompt', async () => {
  const model = openCaller(home, { guarded: true, caller: { channel: 'stdio' } });
  const record = { controller: 'office', domain: 'asked.lan', value: '10.0.0.7', confirm: true };
  await expect(model.call('create_dns_policy', record)).rejects.toHaveProperty(
    'code',
    'approval_required',
  );
  const terminal = start();
  const { press, until } = terminal;
  const BACK = /to the dashboard\.\s*$/;
  await until(LOADED);

  await press(KEYS.ctrl('s'), /Mute for how long/);
  await press(KEYS.enter, /Why\?/);
  await press(`On order${KEYS.enter}`, /Mute depot: On order/, /Apply this\?/);
  await press(`y${KEYS.enter}`, /Muted depot/, BACK);
  await press(KEYS.enter, /1 muted/, /Muted until .*: On order/);
  await call('unmute_site', { site_id: 'depot', confirm: true });

  await press('asked.lan', /> .*asked\.lan/, /\^Y approve/);
  await press(KEYS.enter, /Plan +pending/, /10\.0\.0\.7/);
  await press(KEYS.ctrl('y'), /asked\.lan[^]*Apply this\? \(y\/N\)\s*$/);
  await press(`y${KEYS.enter}`, /Applied for/, BACK);
  await press(KEYS.enter, /Plan +applied/);
  expect(JSON.stringify(await call('list_dns_policies', { controller: 'office' }))).toContain(
    'asked.lan',
  );

  await press(KEYS.escape, /Filter: asked/);
  await press(`${KEYS.ctrl('u')}south${KEYS.enter}`, /> Gateway/);
  await press(`lobby${KEYS.ctrl('r')}`, /Type "Lobby AP" to confirm:\s*$/);
  await press(KEYS.ctrl('c'), /Interrupted/, BACK);
  expect(restarts()).toBe(0);
  await press(KEYS.enter, /Topology/);
  await press(KEYS.ctrl('r'), /Type "Lobby AP" to confirm:\s*$/);
  await press(`Lobby AP${KEYS.enter}`, /Told Lobby AP to restart/, BACK);
  expect(restarts()).toBe(1);

  await press(KEYS.enter, /Topology/);
  await press(KEYS.ctrl('s'), /Mute for how long\? \(2h\)\s*$/);
  process.kill(terminal.pid(), 'SIGTERM');
  expect(await terminal.exited).toBe(130);
  expectRestored(terminal);
});

test('the deny key refuses a change, which is never made', async () => {
  const model = openCaller(home, { guarded: true, caller: { channel: 'stdio' } });
  const record = { controller: 'office', domain: 'denied.lan', value: '10.0.0.8', confirm: true };
  await expect(model.call('create_dns_policy', record)).rejects.toHaveProperty(
    'code',
    'approval_required',
  );
  const { press, until } = start();
  await until(LOADED);

  await press('denied.lan', /> .*denied\.lan/, /\^N deny/);
  await press(KEYS.enter, /Plan +pending/);
  await press(KEYS.ctrl('n'), /Deny the request[^]*Apply this\? \(y\/N\)\s*$/);
  await press(`y${KEYS.enter}`, /Denied: .*denied\.lan/, /to the dashboard\.\s*$/);
  expect(await press(KEYS.enter, /Plan +denied/)).not.toContain('^N deny');
  expect(JSON.stringify(await call('list_dns_policies', { controller: 'office' }))).not.toContain(
    'denied.lan',
  );
});

test('with --demo, it shows and changes the simulated fleet alone', async () => {
  const terminal = start({ flags: ['--demo'] });
  const { press, until } = terminal;
  expect(await until(/Sites +\d+ \w+/, /\^S mute/)).not.toContain('office/Default');

  await press(KEYS.ctrl('s'), /Mute for how long/);
  await press(KEYS.enter, /Why\?/);
  await press(`Moving${KEYS.enter}`, /Apply this\?/);
  await press(`y${KEYS.enter}`, /Muted /, /to the dashboard\.\s*$/);
  await press(KEYS.enter, /\d muted/);
  terminal.type(KEYS.ctrl('l') + KEYS.ctrl('q'));
  expect(await terminal.exited).toBe(0);
  expectRestored(terminal);
  expect(sim.requests).toEqual([]);
});

test('a bad setting is reported before the screen is taken', async () => {
  const terminal = start({ env: { ...home.env, UNIFI_SERVER: 'not a URL' } });
  expect(await terminal.exited).toBe(2);
  expect(terminal.screen()).toMatch(/Error: That is not a server's address\.\nWrite it like/);
  expect(terminal.written()).not.toContain('\u001b[?25l');
});

test('through a server, without colour, a viewer sees old data marked and is refused', async () => {
  const { token } = await call('create_api_token', { name: 'wall', role: 'viewer', confirm: true });
  const proxy = await startProxy(await serveRuntime(runtime));
  const { env } = remoteHome(proxy.url, token, { NO_COLOR: '1' });
  const terminal = start({ env, flags: ['--label', 'region=south', '--cached'] });
  const { press, until } = terminal;
  const first = await until(/> ● ok +office/, /snapshots \d+ \w+ old/, /Alerts .* s old/);
  expect(first).toContain(proxy.url);
  expect(first).not.toContain('depot');

  proxy.intercept = ({ response }) => response.writeHead(502).end();
  await press(
    KEYS.ctrl('l'),
    /Sites \[1 ok\].*STALE, snapshots \d+ \w+ old\n +! /,
    /> ● ok +office/,
  );
  const held = [];
  proxy.intercept = ({ relay, pass }) => held.push(async () => pass(await relay()));
  await press(KEYS.ctrl('l'), /refreshing/, /> ● ok +office/);
  proxy.intercept = undefined;
  await Promise.all(held.map((release) => release()));
  await until(/^(?![^]*(STALE|refreshing))/);

  await press(KEYS.enter, /> Gateway/);
  await press(KEYS.ctrl('r'), /Error: .*viewer/);
  expect(restarts()).toBe(0);
  await press(KEYS.enter, /Topology/);
  expect(terminal.written()).not.toMatch(/\p{Cc}\[[1-9][\d;]*m/u);

  terminal.type(KEYS.ctrl('c'));
  expect(await terminal.exited).toBe(130);
  expectRestored(terminal);
});

describe('the terminal is restored', () => {
  test.each(['SIGTERM', 'SIGHUP'])('on %s', async (signal) => {
    const terminal = start({ flags: ['--cached'] });
    await terminal.until(LOADED);
    process.kill(terminal.pid(), signal);
    expect(await terminal.exited).toBe(130);
    expectRestored(terminal);
  });

  test('after a crash, whose error stays on the screen', async () => {
    const crash = home.file('crash.cjs', "process.on('SIGUSR2', () => { throw Error('Boom'); });");
    const terminal = start({ flags: ['--cached'], node: ['--require', crash] });
    await terminal.until(LOADED);
    process.kill(terminal.pid(), 'SIGUSR2');
    expect(await terminal.exited).toBe(1);
    expectRestored(terminal);
    expect(terminal.screen()).toContain('Error: Boom');
  });
});

test('without a terminal it refuses, and says what to use', async () => {
  const { code, stdout, stderr } = await home.run('dashboard');
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(/needs a terminal[^]*`unifi fleet health`/);
});
