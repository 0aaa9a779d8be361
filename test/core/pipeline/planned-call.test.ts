import { expect, test } from 'vitest';
import { localPrincipal } from '../../../src/core/auth/identity.ts';
import { builtInTools } from '../../../src/core/app/built-in-tools.ts';
import {
  applyPlan,
  openChangeSet,
  planCall,
  sealChangeSet,
  tierOf,
} from '../../../src/core/pipeline/index.ts';
import { toolSources } from '../../../src/core/tool/sources.ts';
import { wifiOf } from '../../../src/simulator/state/configuration.ts';
import { openCaller } from '../../support/in-process.ts';
import { tokenCaller } from '../fleet/support.ts';
import { named, refusal, startNetwork, VERIFIED } from '../products/network/support.ts';

const { sim, home, writes } = await startNetwork();
const UPDATE = 'update_wifi_broadcast';
const STAFF = { controller: 'keyed', broadcast_id: 'Staff' };
const staff = (name = 'keyed') => named(wifiOf(sim.site(name)), 'Staff');

function originOf({ runtime }) {
  const caller = { channel: 'http', identify: () => localPrincipal(runtime) };
  return { runtime, caller, signal: new AbortController().signal };
}
const origin = originOf(openCaller(home));

test('a change set is planned without a write, stored encrypted, and applied by another process', async () => {
  const passphrase = 'correct horse';
  const update = await planCall(origin, UPDATE, { ...STAFF, passphrase });
  const { target } = (
    await planCall(origin, UPDATE, { ...STAFF, controller: 'cloud', hidden: true })
  ).call;
  const removal = await planCall(
    origin,
    'delete_wifi_broadcast',
    { broadcast_id: 'Staff' },
    target,
  );
  const set = { calls: [update.call, removal.call] };
  const sealed = await sealChangeSet(origin.runtime, set, 'row 1');
  expect([tierOf(set), update.reversible, writes()]).toEqual(['destructive', true, []]);
  expect(sealed + JSON.stringify(update.preview)).not.toContain(passphrase);

  const other = originOf(openCaller(home));
  await expect(openChangeSet(other.runtime, sealed, 'row 2')).rejects.toThrow('altered');
  for (const call of (await openChangeSet(other.runtime, sealed, 'row 1')).calls) {
    expect((await applyPlan(other, call)).result).toMatchObject(VERIFIED);
  }
  expect([staff().securityConfiguration.passphrase, staff('shop')]).toEqual([
    passphrase,
    undefined,
  ]);
});

test('a planned call is refused once the object has changed', async () => {
  const { call } = await planCall(origin, UPDATE, { ...STAFF, hidden: true });
  staff().enabled = false;
  expect((await refusal(applyPlan(origin, call))).code).toBe('plan_changed');
  expect(writes()).toEqual([]);
});

/** Makes every Wi-Fi update of this caller's risky. */
function risky(opened) {
  async function find(runtime, name) {
    const { entry, load } = await builtInTools.find(runtime, name);
    const tool = await load();
    const plan = async (...args) => ({ ...(await tool.plan(...args)), risks: ['It is risky.'] });
    return { entry, load: async () => (name === UPDATE ? { ...tool, plan } : tool) };
  }
  opened.runtime.provide(toolSources, [{ ...builtInTools, find }]);
  return opened;
}

test('a risky plan needs the admin role and a typed answer', async () => {
  const input = { ...STAFF, hidden: true };
  const operator = risky(tokenCaller(home, {}, 'operator'));
  expect(await operator.call(UPDATE, { ...input, dry_run: true })).toMatchObject({
    risks: ['It is risky.'],
    warnings: expect.arrayContaining(['It is risky.']),
  });
  expect(await refusal(operator.call(UPDATE, { ...input, confirm: true }))).toMatchObject({
    code: 'forbidden',
    message: expect.stringContaining('admin role'),
  });

  const asked = [];
  const ask = async (_, how) => void asked.push(how.typed);
  for (const person of [
    openCaller(home, { caller: { ask } }),
    risky(openCaller(home, { caller: { ask } })),
  ]) {
    expect((await refusal(person.call(UPDATE, input))).code).toBe('declined');
  }
  expect([asked, writes()]).toEqual([[false, true], []]);
});

test('a call with no plan id is refused if it has become riskier than was agreed', async () => {
  const { call } = await planCall(origin, UPDATE, { ...STAFF, hidden: true });
  const applying = applyPlan(originOf(risky(openCaller(home))), { ...call, planId: undefined });
  expect((await refusal(applying)).code).toBe('plan_changed');
});
