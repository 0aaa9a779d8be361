import { beforeEach, expect, test } from 'vitest';
import { announce } from '../../../../src/simulator/console/protect/subscriptions.ts';
import { startProtect } from './support.ts';

const { sim, home, on } = await startProtect();
const { read, change, thing } = on();

beforeEach(() => {
  sim.clearRequests();
  sim.clearFaults();
});

const opened = (times) =>
  expect
    .poll(() => sim.requests.filter(({ status }) => status === 101).length, { timeout: 60_000 })
    .toBe(times);

function happen(type, camera, more = {}, console = 'office') {
  const device = on(console).thing('cameras', camera).id;
  const item = { id: 'e1', modelKey: 'event', type, start: 1, device, ...more };
  announce(sim.console(console), 'events', { type: 'add', item });
}

const patiently = { duration_seconds: 100 };

test.each(['office', 'shop'])('events on %s are filtered, and name their device', async (name) => {
  const input = { types: ['RING', 'face'], device_id: 'front door', limit: 2, ...patiently };
  const tail = on(name).read('tail_protect_events', input);
  await opened(1);
  for (const odd of ['not json', '[]', { type: 'add' }]) announce(sim.console(name), 'events', odd);
  happen('ring', 'Gate', {}, name);
  happen('ring', 'Front door', {}, name);
  happen('smartDetectZone', 'Front door', { smartDetectTypes: ['face'] }, name);
  expect(await tail).toMatchObject({
    gaps: 0,
    data: [
      { action: 'add', type: 'ring', device_name: 'Front door', end: null },
      { type: 'smartDetectZone', smartDetectTypes: ['face'] },
    ],
  });
});

test('a partial update is merged into its event, and so passes the filters', async () => {
  const input = { types: ['ring'], device_id: 'Front door', limit: 2, ...patiently };
  const tail = read('tail_protect_events', input);
  await opened(1);
  happen('ring', 'Gate', { id: 'other' });
  happen('ring', 'Front door', { metadata: { a: 1 } });
  for (const id of ['other', 'e1']) {
    const item = { id, modelKey: 'event', end: 9, metadata: { b: 2 } };
    announce(sim.console('office'), 'events', { type: 'update', item });
  }
  expect((await tail).data).toMatchObject([
    { action: 'add', id: 'e1', end: null },
    {
      action: 'update',
      id: 'e1',
      type: 'ring',
      device_name: 'Front door',
      start: 1,
      end: 9,
      metadata: { a: 1, b: 2 },
    },
  ]);
});

test("a device's changes are heard, under its new name", async () => {
  const tail = read('tail_protect_devices', { device_id: 'Spare fob', limit: 2, ...patiently });
  await opened(1);
  const { id } = await change('update_protect_fob', { fob_id: 'Spare fob', name: 'Mine' });
  const item = { id: [id, thing('cameras', 'Gate').id], modelKey: 'fob' };
  announce(sim.console('office'), 'devices', { type: 'remove', item });
  expect((await tail).data).toMatchObject([
    { action: 'update', device_name: 'Mine' },
    { action: 'remove', device_name: 'Mine, Gate' },
  ]);
});

test('a tail outlives a restart, and counts the gap', async () => {
  const tail = read('tail_protect_events', { types: ['ring'], limit: 1, ...patiently });
  await opened(1);
  await sim.kill('office');
  await sim.revive('office');
  await opened(2);
  happen('ring', 'Front door');
  expect(await tail).toMatchObject({ count: 1, gaps: 1 });
});

test('a tail ends when its key is no longer good', async () => {
  const console = sim.console('office');
  const { apiKey } = console;
  const tail = read('tail_protect_events', { types: ['ring'], ...patiently }).catch((e) => e);
  await opened(1);
  console.apiKey = 'another';
  await sim.kill('office');
  await sim.revive('office');
  expect(await tail).toMatchObject({ code: 'auth' });
  console.apiKey = apiKey;
});

test('a connector that refuses WebSockets gets a next step', async () => {
  sim.transform((_, { path }) => (path.includes('/subscribe/') ? { status: 400 } : undefined));
  await expect(on('shop').read('tail_protect_events')).rejects.toMatchObject({
    code: 'unsupported',
    hint: expect.stringContaining('local controller'),
  });
});

test('a caller that waits for all the rows cannot wait for ever', async () => {
  await expect(read('tail_protect_events', { duration_seconds: '1h' })).rejects.toMatchObject({
    code: 'limit_exceeded',
  });
});

test('the command prints each event as it comes, until interrupted', async () => {
  const running = home.start('protect event tail -c office --type ring --json');
  await opened(1);
  happen('ring', 'Front door');
  await running.until(/"device_name":"Front door".*\n/);
  running.child.kill('SIGINT');
  const { code, stdout } = await running.done;
  expect([code, JSON.parse(stdout).type]).toEqual([130, 'ring']);
});

test('rows with different fields stay under their CSV header', async () => {
  const fields = '--fields type,metadata.pin.text,device_name';
  const running = home.start(`protect event tail -c office --type a,b --limit 2 -o csv ${fields}`);
  await opened(1);
  happen('a', 'Gate');
  happen('b', 'Till', { metadata: { pin: { text: '4' } } });
  expect((await running.done).stdout).toBe(
    'type,metadata.pin.text,device_name\na,,Gate\nb,4,Till\n',
  );
});
