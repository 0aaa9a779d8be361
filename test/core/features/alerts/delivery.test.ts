import { expect, it } from 'vitest';
import { raiseAlerts, resolveSubject } from '../../../../src/core/fleet/alerts/raise.ts';
import { startFleet } from '../../../support/cli.ts';
import { skipWithoutServers } from '../../../support/servers.ts';
import { newSchema, sharedServers } from '../../platform/store/support.ts';
import { openWorker, watch } from './support.ts';

async function open(env = {}) {
  const fleet = await watch(await startFleet({ consoles: [{ name: 'office' }] }, env));
  const raise = async (subject) => {
    const alert = { kind: 'backup_failed', subject, summary: subject, command: 'unifi status' };
    await fleet.store.write((writer) => raiseAlerts(writer, [alert]));
    await fleet.route();
  };
  const resolve = async (subject) => {
    await fleet.store.write((writer) => resolveSubject(writer, subject));
    await fleet.route();
  };
  return { ...fleet, raise, resolve };
}

it('keeps messages in order for a channel that is away for an hour, and says so', async () => {
  const { receiver, raise, resolve, deliver, skip, call, send } = await open();
  receiver.answer = () => 503;
  await raise('first');
  await deliver();
  await deliver();
  expect(receiver.requests).toHaveLength(1);
  skip(2);
  await deliver();
  expect(receiver.requests).toHaveLength(2);
  await resolve('first');
  for (let attempt = 0; attempt < 12; attempt++) {
    skip(300);
    await deliver();
  }
  const failure = { name: 'ops', waiting: 2, last_error: 'The service answered 503.' };
  expect((await call('list_alerts')).failing_channels).toMatchObject([failure]);
  expect((await call('diagnose_controller')).data).toContainEqual(
    expect.objectContaining({ check: 'alert_channel', detail: expect.stringContaining('ops') }),
  );

  receiver.answer = () => 200;
  skip(60);
  await send();
  expect(receiver.titles()).toEqual(['first', 'Resolved: first']);
  expect(new Set(receiver.requests.map(({ body }) => body)).size).toBe(2);
  expect((await call('list_alerts')).failing_channels).toEqual([]);
});

it('waits as long as Retry-After asks', async () => {
  const { receiver, raise, deliver, skip } = await open();
  receiver.answer = () => ({ status: 429, headers: { 'retry-after': '90' } });
  await raise('first');
  const attempts = [];
  for (const seconds of [0, 80, 11]) {
    skip(seconds);
    await deliver();
    attempts.push(receiver.requests.length);
  }
  expect(attempts).toEqual([1, 1, 2]);
});

it('lets neither a hanging channel nor a rejected message hold up the rest', async () => {
  const { receiver, raise, courier, deliver, skip, addChannel, apply } = await open();
  await addChannel('hanging');
  receiver.answer = ({ path, body }) =>
    path === '/hanging' ? undefined : body.includes('poison') ? 400 : 200;
  await raise('poison');
  await raise('second');
  await expect
    .poll(async () => {
      skip(0.5);
      await courier.dispatch();
      return receiver.titles();
    })
    .toEqual(['second']);
  receiver.hangUp();
  await courier.finish();

  receiver.answer = () => 200;
  await apply('update_alert_channel', { name: 'hanging', url: receiver.url('/moved') });
  await deliver();
  expect(receiver.titles('/moved')).toEqual(['poison']);
});

it.skipIf(skipWithoutServers)(
  'sends each message once from two workers, and again if its worker dies',
  async () => {
    const { home, receiver, raise, deliver, courier, skip } = await open(
      newSchema(await sharedServers()),
    );
    const other = await openWorker(home);
    for (const subject of ['a', 'b', 'c']) await Promise.all([raise(subject), other.route()]);
    for (let round = 0; round < 4; round++) await Promise.all([deliver(), other.deliver()]);
    expect(receiver.titles()).toEqual(['a', 'b', 'c']);

    receiver.answer = () => undefined;
    await raise('d');
    await courier.dispatch();
    await expect.poll(() => receiver.requests).toHaveLength(4);
    receiver.answer = () => 200;
    await other.deliver();
    expect(receiver.requests).toHaveLength(4);
    skip(15);
    await other.deliver();
    expect(receiver.requests[4].body).toBe(receiver.requests[3].body);
    receiver.hangUp();
    await courier.finish();
  },
);
