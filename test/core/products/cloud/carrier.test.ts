import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { newSubscriber } from '../../../../src/simulator/cloud/carrier-state.ts';
import { pluck, startAccount } from './support.ts';

test('subscribers are listed by cursor, and no further than asked', async () => {
  const { call, sim, subscribers } = await startAccount();
  for (let index = 0; index < 1100; index++) {
    subscribers.push(newSubscriber(randomUUID(), `N${index}`, Date.now() + index * 1000));
  }
  expect(await call('list_carrier_subscribers', { offset: 1, limit: 2 })).toMatchObject({
    has_more: true,
    data: [{ subscriberNumber: 'N1098' }, { subscriberNumber: 'N1097' }],
  });
  expect(sim.requestsTo({ path: '/subscribers' })).toHaveLength(1);
  const all = await call('list_carrier_subscribers', { sort: 'subscriberNumber' });
  expect([new Set(pluck(all, 'id')).size, all.has_more]).toEqual([1106, false]);
  const filter = { plan_id: 'fibre 1000', suspended: false };
  expect(pluck(await call('list_carrier_subscribers', filter), 'name')).toEqual(['Juniper Hotel']);
});

test("a subscriber's life, by names alone", async () => {
  const { apply, call, sim } = await startAccount();
  const subscriber_id = '007';
  const step = async (tool, input, expected) =>
    expect(await apply(tool, input)).toMatchObject({
      ...expected,
      verification: { status: 'verified' },
    });
  const plan = await call('get_carrier_service_plan', { plan_id: 'Fibre 100' });
  expect(pluck(await call('list_carrier_service_plans'), 'id')).toContain(plan.id);

  const details = { name: 'Mill House', notes: 'New', metadata: { crm: 9 } };
  const creation = { subscriber_number: '007', plan_id: 'Fibre 500', host_id: 'Larkfield Vets' };
  await step(
    'create_carrier_subscriber',
    { ...creation, ...details },
    { ...details, hostId: sim.console('vets').hostId },
  );
  const email = 'mill@house.example';
  await step(
    'update_carrier_subscriber',
    { subscriber_id, email, clear: ['notes'] },
    { email, notes: null },
  );
  await step(
    'assign_carrier_subscriber_plan',
    { subscriber_id, plan_id: plan.name },
    { planId: plan.id },
  );
  await step('detach_carrier_subscriber_host', { subscriber_id }, { hostId: null });
  await step(
    'attach_carrier_subscriber_host',
    { subscriber_id, host_id: 'Larkfield Vets' },
    { state: 'installed' },
  );
  await step(
    'suspend_carrier_subscriber',
    { subscriber_id, reason: 'Unpaid' },
    { suspendReason: 'Unpaid' },
  );
  await step('resume_carrier_subscriber', { subscriber_id: email }, { suspended: false });
  expect(await apply('resume_carrier_subscriber', { subscriber_id })).toMatchObject({
    changed: false,
  });
  expect(await call('get_carrier_subscriber', { subscriber_id: 'mill house' })).toMatchObject({
    plan_name: 'Fibre 100',
    host_name: 'Larkfield Vets',
  });
});

test('suspending names the subscriber, plan and host, and asks for the number', async () => {
  const { home, subscribers, writes } = await startAccount();
  const terminal = home.terminal('carrier subscriber suspend 00102');
  await terminal.until('00102 (Copper Kettle Cafe), plan Fibre 500, host Kettle Cafe');
  expect(writes()).toEqual([]);
  await terminal.answer(/Type/i, '00102');
  expect((await terminal.done).code).toBe(0);
  expect(subscribers[1].suspended).toBe(true);
});

test('refusals say what to do', async () => {
  const { fails, sim } = await startAccount();
  const confirm = true;
  const twin = await fails('create_carrier_subscriber', { subscriber_number: '00101', confirm });
  expect(twin.message).toContain('00101 (Juniper Hotel) exists already');
  const subscriber_id = '00103';
  const archived = await fails('assign_carrier_subscriber_plan', {
    subscriber_id,
    plan_id: 'Copper 40',
  });
  expect(archived.hint).toContain('Fibre 1000, Fibre 500, Fibre 100');
  const taken = await fails('attach_carrier_subscriber_host', {
    subscriber_id,
    host_id: 'Kettle Cafe',
    confirm,
  });
  expect(taken.hint).toContain('detach-host');

  const details = [{ field: 'email', rule: 'max', message: 'is too long' }];
  const body = {
    error: { code: 'validation_failed', message: 'request validation failed', details },
  };
  sim.failNext({ method: 'PATCH' }, { reply: { status: 400, body } });
  const invalid = await fails('update_carrier_subscriber', { subscriber_id, name: 'x', confirm });
  expect(invalid.message).toContain('email is too long');
  sim.failNext({ path: '/carrier/' }, { status: 403 });
  expect((await fails('list_carrier_service_plans')).hint).toContain('ISP-type');
});

describe("the vendor's retry rules", () => {
  const create = ['create_carrier_subscriber', { subscriber_number: '42' }];
  const attach = [
    'attach_carrier_subscriber_host',
    { subscriber_id: '00103', host_id: 'Larkfield Vets' },
  ];
  const detach = ['detach_carrier_subscriber_host', { subscriber_id: '00101' }];
  const suspend = ['suspend_carrier_subscriber', { subscriber_id: '00101' }];

  test.each([
    ['a 429 is waited out', create, 'POST', { retryAfter: 0 }, 2],
    ["Carrier's own 503 is sent again", create, 'POST', { status: 503 }, 2],
    ['a create whose reply is lost is read back', create, 'POST', { drop: 'after' }, 1],
    ['a create whose reply is cut off is read back', create, 'POST', { cutOff: true }, 1],
    ['an attach whose reply is lost is read back', attach, 'PUT', { drop: 'after' }, 1],
    ['a detach whose reply is lost is read back', detach, 'DELETE', { drop: 'after' }, 1],
    ['a suspension, being idempotent, is sent again', suspend, 'POST', { status: 500 }, 2],
  ])('%s', async (_, [tool, input], method, fault, sent) => {
    const { apply, sim, subscribers, writes } = await startAccount();
    sim.failNext({ method }, fault);
    expect((await apply(tool, input)).verification.status).toBe('verified');
    expect(writes()).toHaveLength(sent);
    expect(subscribers).toHaveLength(tool === create[0] ? 7 : 6);
  });

  const page = { status: 503, body: '<html>Service Unavailable</html>' };
  const otherCode = { status: 503, body: { error: { code: 'upstream_timeout' } } };

  test.each([
    [create, page],
    [create, otherCode],
    [attach, page],
    [detach, page],
  ])("%j, applied and answered by a proxy's 503, is read back", async ([tool, input], reply) => {
    const { apply, sim, subscribers, writes } = await startAccount();
    sim.transform((_, { method }) => (method === 'GET' ? undefined : reply));
    expect((await apply(tool, input)).verification.status).toBe('verified');
    expect(writes()).toHaveLength(1);
    expect(subscribers).toHaveLength(tool === create[0] ? 7 : 6);
  });

  test("a create that a proxy's 503 stopped fails, and is not sent again", async () => {
    const { apply, sim, subscribers, writes } = await startAccount();
    sim.failNext({ method: 'POST' }, { reply: page });
    await expect(apply(...create)).rejects.toThrow('gave 503');
    expect([writes().length, subscribers.length]).toEqual([1, 6]);
  });

  test.each([500, 502, 400])('a create that gets %i is never sent again', async (status) => {
    const { apply, sim, writes } = await startAccount();
    sim.failNext({ method: 'POST' }, { status });
    await expect(apply(...create)).rejects.toThrow(`gave ${status}`);
    expect(writes()).toHaveLength(1);
  });

  test('a 409 counts as success where the state is the one asked for', async () => {
    const { apply, sim, subscribers } = await startAccount();
    sim.transform((_, { method }) =>
      method === 'DELETE'
        ? { status: 409, body: { error: { code: 'no_attached_host' } } }
        : undefined,
    );
    expect(await apply(...detach)).toMatchObject({ id: subscribers[0].id, hostId: null });
  });
});
