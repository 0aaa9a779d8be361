// Random changes and undos, many of them cut short, must always lead back to the starting state.
// @module-tag stress
import { expect, test } from 'vitest';
import { Random } from '../../../../src/simulator/state/random.ts';
import { named, startNetwork } from '../../products/network/support.ts';
import { networksOf, wifiOf } from '../../../../src/simulator/state/configuration.ts';
import { MISHAPS, withMishap } from './support.ts';

const SEEDS = 3;
const MOVES = 14;

const fleet = await startNetwork();
const oneOf = (random, choices) => choices[random.integer(0, choices.length - 1)];

function randomChange(random, site, serial) {
  const ours = networksOf(site).filter(({ name }) => name.startsWith('Lab'));
  const network_id = ours.length > 0 && oneOf(random, ours).name;
  const broadcast_id = oneOf(random, ['Staff', 'Guest']);
  return oneOf(random, [
    [
      'update_wifi_broadcast',
      { broadcast_id, hidden: !named(wifiOf(site), broadcast_id).hideName },
    ],
    ['update_wifi_broadcast', { broadcast_id: 'Staff', passphrase: `passphrase ${serial}` }],
    ['create_network', { name: `Lab ${serial}`, vlan: 100 + serial }],
    ...(network_id
      ? [
          ['update_network', { network_id, vlan: 100 + serial }],
          ['update_network', { network_id, name: `Lab ${serial}` }],
          ['delete_network', { network_id }],
          ['delete_network', { network_id }],
        ]
      : []),
    ['undo', {}],
  ]);
}

const cases = ['keyed', 'hosted'].flatMap((controller) =>
  Array.from({ length: SEEDS }, (_, seed) => [controller, seed]),
);

test.each(cases)('on %s, with seed %i', async (controller, seed) => {
  const random = new Random(`undo/${controller}/${seed}`);
  const { site, call } = fleet.on(controller);
  const state = () => structuredClone([networksOf(site), wifiOf(site)]);
  // The simulator drops an old release's zones at its first request for networks.
  await call('list_networks', { controller });
  const start = state();
  const story = [];
  async function play(tool, given) {
    const mishap = oneOf(random, [...MISHAPS, null, null, null, null]);
    const input = tool === 'undo' ? given : { ...given, controller };
    const outcome = mishap
      ? await withMishap(fleet, mishap, tool, input)
      : await call(tool, { ...input, confirm: true }).catch((error) => error);
    story.push(`${tool} ${JSON.stringify(given)} ${mishap}: ${outcome.message ?? 'ok'}`);
    // A refusal is allowed at one point only: the permanent change that marks the start.
    if (outcome instanceof Error && outcome.details?.outcome !== 'unknown') {
      expect(outcome.message, story.join('\n')).toMatch(/^"Label .* cannot be undone\./);
      return false;
    }
    return true;
  }

  const labels = { seed: String(seed) };
  await call('label_site', { controller, site_id: 'default', labels, confirm: true });
  for (let serial = 0; serial < MOVES; serial++) await play(...randomChange(random, site, serial));
  while (await play('undo', {})) expect(story.length, story.join('\n')).toBeLessThan(MOVES * 10);
  expect(state(), story.join('\n')).toEqual(start);
});
