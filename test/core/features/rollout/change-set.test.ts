// Many tools at each site, where a later call names what an earlier one creates.
import { expect, it } from 'vitest';
import { stepsOf, unplannedCall } from '../../../../src/core/features/rollout/call-step.ts';
import { planChangeRollout, runsAsRollout } from '../../../../src/core/features/rollout/change.ts';
import { changePaceInputs, common } from '../../../../src/core/features/rollout/inputs.ts';
import { surveySites } from '../../../../src/core/features/rollout/survey.ts';
import { keyOf } from '../../../../src/core/fleet/place-key.ts';
import { planCall } from '../../../../src/core/pipeline/index.ts';
import { findEntry } from '../../../../src/core/tool/catalogue.ts';
import { toolSources } from '../../../../src/core/tool/sources.ts';
import { networksOf, wifiOf } from '../../../../src/simulator/state/configuration.ts';
import { EVERYWHERE, openFleet, PASSPHRASE, shops, sitesOf } from './support.ts';

const addTills = {
  ...common,
  ...runsAsRollout,
  name: 'add_tills',
  target: 'fleet',
  input: changePaceInputs,
  async plan(pace, context) {
    const sites = await surveySites(context, { all_controllers: true }, async (place) => {
      const tills = { name: 'Tills', vlan: 61, subnet: '10.61.0.1/24' };
      const network = await planCall(place, 'create_network', tills, keyOf(place));
      const input = { name: 'Till', network: 'Tills', passphrase: PASSPHRASE };
      const call = {
        ...unplannedCall('create_wifi_broadcast', input, place),
        dependsOn: [network.call.id],
      };
      const changes = [{ summary: 'Create Wi-Fi network Till', target: { name: 'Till' } }];
      const wifi = { call, preview: { changes, warnings: [] }, reversible: true };
      return { steps: stepsOf([network, wifi]), skipped: [] };
    });
    return planChangeRollout(context, { title: 'Add tills', sites, pace });
  },
};

async function openWithTool() {
  const fleet = await openFleet(shops(3));
  const entry = { ...findEntry('fleet_rotate_wifi'), name: addTills.name };
  const find = async (_, name) =>
    name === entry.name ? { entry, load: async () => addTills } : undefined;
  (await fleet.runtime.use(toolSources)).push({ list: async () => [entry], find });
  const added = () =>
    sitesOf(fleet.sim).map(
      (site) =>
        [...networksOf(site), ...wifiOf(site)].filter(({ name }) => name.startsWith('Till')).length,
    );
  return { ...fleet, added };
}

it('plans each call in its turn, and one undo removes them last first', async () => {
  const { apply, added } = await openWithTool();
  const rollout = await apply('add_tills', EVERYWHERE);
  expect([rollout.exit, added()]).toEqual([0, [2, 2, 2]]);
  expect(rollout.data.filter(({ plan_id }) => plan_id)).toHaveLength(6);
  expect([(await apply('undo', {})).exit, added()]).toEqual([0, [0, 0, 0]]);
});

it('puts back a site that fails part-way, and a resume makes all of it', async () => {
  const { sim, apply, resume, added } = await openWithTool();
  sim.failNext({ target: 'shop-2', method: 'POST', path: /broadcasts/ }, { status: 400 });
  const rollout = await apply('add_tills', { ...EVERYWHERE, max_wave: 1 });
  expect([rollout.counts, added()]).toMatchObject([
    { verified: 2, reverted: 1, failed: 1 },
    [2, 0, 0],
  ]);
  expect([(await resume(rollout)).exit, added()]).toEqual([0, [2, 2, 2]]);
});
