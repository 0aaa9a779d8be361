import { createHmac, randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { serveHttp } from '../../../support/mcp.ts';
import { startAccess, withDoors } from '../../products/access/support.ts';
import { watch } from '../alerts/support.ts';

const { sim, home, call, change, state, asToken } = await startAccess({
  consoles: [withDoors('office'), withDoors('depot')],
});
const server = await serveHttp(home, { env: { MCP_AUTH_TOKEN: 'a-bearer-token-of-ample-length' } });
for (const controller of ['office', 'depot'])
  await change('create_access_webhook', { controller, url: String(server.url) });
const [theirs, ours] = state().webhooks;

const delivery = (event, object) => ({
  event,
  event_object_id: randomUUID(),
  data: {
    location: { id: 'door', name: 'Front door' },
    device: null,
    actor: { name: 'Tom Lindqvist' },
    object,
  },
});
const unlock = (result = 'Access Granted') =>
  delivery('access.door.unlock', { result, authentication_value: '48211234' });

async function deliver(
  event,
  { secret = ours.secret, age = 0, url = ours.endpoint, tail = '' } = {},
) {
  const [body, seconds] = [JSON.stringify(event, null, 1), Math.floor(Date.now() / 1000) - age];
  const signature = `t=${seconds}, v1=${createHmac('sha256', secret).update(`${seconds}.${body}`).digest('hex')}`;
  const reply = await fetch(url, { method: 'POST', headers: { signature }, body: body + tail });
  return { http: reply.status, ...(await reply.json()) };
}

it('lists a signed delivery once, without its credential, and only to those who may see doors', async () => {
  const event = unlock();
  expect(await deliver(event)).toMatchObject({ http: 200, stored: 1 });
  expect(await deliver(event)).toMatchObject({ http: 200, duplicates: 1 });
  const { data } = await call('list_events');
  expect(data).toMatchObject([
    {
      controller: 'office',
      source: 'access',
      type: 'access.door.unlock',
      message: 'Front door: Access Granted: Tom Lindqvist',
    },
  ]);
  expect(JSON.stringify(data)).not.toContain('48211234');
  expect((await (await asToken({})).call('list_events')).count).toBe(0);
  expect(
    (await (await asToken({ allow_modules: ['events', 'access'] })).call('list_events')).count,
  ).toBe(1);
});

it('refuses a delivery that is old, altered or signed by another, and does not ask the console each time', async () => {
  const before = (await call('list_events')).count;
  sim.clearRequests();
  const wrong = [
    { age: 400 },
    { age: -400 },
    { tail: ' ' },
    { secret: theirs.secret },
    { secret: state('depot').webhooks[1].secret },
    { url: ours.endpoint.replace(/=.*/, '=office') },
  ];
  for (const options of wrong)
    expect((await deliver(unlock(), options)).http, JSON.stringify(options)).toBe(401);
  expect((await call('list_events')).count).toBe(before);
  expect(sim.requests.length).toBeLessThanOrEqual(1);
});

it('alerts every channel to a lockdown until it ends, and to a refusal only on request', async () => {
  const { receiver, addChannel, send, skip, store } = await watch({ sim, home });
  await addChannel('desk', { on: ['door_refused'] });
  const lockdown = (value) =>
    delivery('access.device.emergency_status', { mode: 'lockdown', value });
  const refusal = unlock('Access Denied');
  for (const event of [unlock(), refusal, refusal, lockdown(true), lockdown(true)])
    await deliver(event);
  await send();
  await deliver(lockdown(false));
  skip(120);
  await send();
  expect(receiver.titles()).toEqual([
    'office: Doors are in lockdown mode',
    'Resolved: office: Doors are in lockdown mode',
  ]);
  expect(receiver.titles('/desk')).toEqual(['office: Someone was refused at Front door']);

  const listedTo = async (caller) =>
    (await caller.call('list_alerts', { since: '1d' })).data.map(({ kind }) => kind).sort();
  const both = ['door_emergency', 'door_refused'];
  expect(await listedTo({ call })).toEqual(both);
  expect(await listedTo(await asToken({ allow_modules: ['fleet', 'access'] }))).toEqual(both);
  expect(await listedTo(await asToken({}))).toEqual([]);

  // The end of this one is never delivered.
  const unended = lockdown(true);
  const statuses = () =>
    receiver
      .at('/ops')
      .map(({ status }) => status)
      .slice(2);
  for (const event of [unended, unended]) {
    await deliver(event);
    await send();
    // The server has a clock of its own.
    await store.write((writer) => writer.updateTable('alerts').set({ raised_at: 0 }).execute());
  }
  expect(statuses()).toEqual(['firing']);
  await deliver(lockdown(true));
  await send();
  expect(statuses()).toEqual(['firing', 'resolved', 'firing']);
});
