import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { catalogue } from '../../../../src/core/tool/catalogue.ts';
import { examplesOf } from '../../../support/examples.ts';
import { haveSpecs, specCheck, watchReplies } from '../../../support/specs.ts';
import { failureOf, startAccess, withDoors } from './support.ts';

const { sim, call, read, change, preview, undo, state, reset } = await startAccess({
  consoles: [withDoors('office'), withDoors('harbour-dental')],
});
const checkRequests = specCheck();
let badReplies;
beforeEach(() => {
  reset();
  badReplies = haveSpecs ? watchReplies(sim) : [];
});
afterEach(() => {
  checkRequests(sim.requestsTo({ path: '/api/v1/developer' }));
  expect(badReplies).toEqual([]);
});

const TOM = { user: 'tom@office.example' };
const tom = () => state().users[1];
const tools = catalogue().filter(({ module }) => module === 'access');

/** For the tools whose examples need a variable or an address. */
const INPUTS = {
  set_access_user_pin: { user: 'Tom Lindqvist', pin_code: '4821' },
  set_access_visitor_pin: { visitor: 'Lena Brandt', pin_code: '4821' },
  create_access_webhook: { url: 'https://unifi.example/mcp' },
};

describe.each(tools)('$name', (tool) => {
  const inputOf = async () => ({
    ...(INPUTS[tool.name] ?? (await examplesOf(tool))[0]),
    controller: 'harbour-dental',
    ...(tool.mutates && { confirm: true }),
  });
  const contents = () => {
    const { users, groups, cards } = structuredClone(state('harbour-dental'));
    for (const holder of [...users, ...groups])
      for (const list of [holder.policyIds, holder.userIds]) list?.sort();
    return { users, groups, cards };
  };

  it('works, shows no secret, and is put back by undo where it says so', async () => {
    const before = contents();
    const result = await call(tool.name, { ...(await inputOf()), show_secrets: true });
    expect(JSON.stringify(result)).not.toContain('sim-key-');
    if (!tool.mutates)
      return void expect(result.count ?? Object.keys(result).length).toBeGreaterThan(0);
    expect(result.verification.status).toBe(
      tool.name === 'unlock_access_door' ? 'accepted' : 'verified',
    );
    const [latest] = (await call('list_changes')).data;
    if (latest.state !== 'reversible') return;
    expect((await undo(result)).verification.status).toBe('verified');
    expect(contents()).toEqual(before);
  });
});

it('keeps the other policies, and never makes an inherited one its own', async () => {
  await change('add_access_user_policy', { ...TOM, policy: 'Stores' });
  await change('add_access_user_policy', { ...TOM, policy: 'Keyholder' });
  await change('remove_access_user_policy', { ...TOM, policy: 'Stores' });
  expect(await read('get_access_user', TOM)).toMatchObject({
    policies: ['Keyholder'],
    inherited_policies: ['Daytime'],
  });
  expect(await change('remove_access_user_policy', { ...TOM, policy: 'Daytime' })).toMatchObject({
    changed: false,
    warnings: ['Tom Lindqvist still has Daytime through the group Staff.'],
  });
});

it('replaces no policies from a list that it could not read', async () => {
  sim.transform(
    ({ body }, { path }) => void (/users\/.*access_policies/.test(path) && delete body.data),
  );
  expect(
    (await failureOf(change('add_access_user_policy', { ...TOM, policy: 'Stores' }))).code,
  ).toBe('bad_response');
  expect(sim.requestsTo({ method: 'PUT' })).toEqual([]);
});

it('matches an email address exactly, and guesses between no two people', async () => {
  expect(
    (await failureOf(preview('deactivate_access_user', { user: 't.om@office.example' }))).code,
  ).toBe('not_found');
  state().users.push({ ...tom(), id: 'twin' });
  expect((await failureOf(preview('deactivate_access_user', TOM))).code).toBe('ambiguous');
});

it('takes no card from its holder, and deletes no active user', async () => {
  for (const tool of ['add_access_user_card', 'remove_access_user_card']) {
    expect((await failureOf(change(tool, { ...TOM, card: '100001' }))).message).toMatch(
      /Maya Okafor holds/,
    );
  }
  expect((await failureOf(change('delete_access_user', TOM))).message).toMatch(/deactivated first/);
});

it('keeps PINs and card tokens out of plans, errors and the audit log', async () => {
  const { pin_code: generated } = await change('generate_access_user_pin', TOM);
  expect(generated).toBe(tom().pin);
  const pin_code = '73915';
  const echo = (text) => ({
    reply: { status: 200, body: { code: 'CODE_PARAMS_INVALID', msg: `Bad: ${text}` } },
  });
  const seen = [await preview('set_access_user_pin', { ...TOM, pin_code })];
  sim.failNext({ method: 'PUT' }, echo(pin_code));
  seen.push(await failureOf(change('set_access_user_pin', { ...TOM, pin_code })));
  seen.push(await change('set_access_user_pin', { ...TOM, pin_code }));
  expect((await failureOf(change('set_access_user_pin', { ...TOM, pin_code }))).hint).toMatch(
    /already have/,
  );

  const card = { card: '100003' };
  seen.push(
    await preview('add_access_user_card', { ...TOM, ...card }),
    await preview('delete_access_card', card),
  );
  expect(seen.at(-1).changes[0].request.path).toBe('/credentials/nfc_cards/tokens/[redacted]');
  sim.failNext({ method: 'DELETE' }, echo(state().cards[2].token));
  seen.push(
    await failureOf(change('delete_access_card', card)),
    await change('delete_access_card', card),
  );

  const audit = JSON.stringify(await call('search_audit_log', { limit: 1000 }));
  expect(audit).toContain('tokens/[redacted]');
  expect(JSON.stringify(seen) + audit).not.toMatch(
    new RegExp(`sim-key-|\\b(${pin_code}|${generated})\\b`),
  );
});

it('plans a visit without the clock, and books it in seconds', async () => {
  const visit = {
    first_name: 'Lena',
    last_name: 'Brandt',
    doors: ['Entrances'],
    start: '1h',
    duration_seconds: '2h',
  };
  await change('cancel_access_visitor', { visitor: 'Lena Brandt' });
  const { plan_id, changes } = await preview('create_access_visitor', visit);
  expect(changes[0].summary).toBe(
    'Let the visitor Lena Brandt open Front door, Staff entrance for 2 h, starting in 1 h',
  );
  const { id } = await change('create_access_visitor', { ...visit, plan_id });
  const { start_time, end_time } = state().visitors[1];
  expect((start_time - Date.now() / 1000) / 3600).toBeCloseTo(1, 1);
  expect(end_time - start_time).toBe(7200);
  expect((await change('generate_access_visitor_pin', { visitor: 'Lena Brandt' })).id).toBe(id);
  expect(
    (await failureOf(preview('create_access_visitor', { ...visit, start: '2020-01-01' }))).code,
  ).toBe('invalid_input');
});
