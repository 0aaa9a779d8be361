import { describe, expect, test } from 'vitest';
import { networksOf, zoneNamed } from '../../../../src/simulator/state/configuration.ts';
import { policiesOf, trafficListsOf } from '../../../../src/simulator/state/firewall.ts';
import { named, refusal, startNetwork, VERIFIED } from './support.ts';

const { sim, on, writes } = await startNetwork();
const { read, preview, change, undo, site } = on();

const GUESTS = { from: 'Hotspot', to: 'Internal' };

test('a new policy goes last, and its plan names those ahead of it', async () => {
  const input = { name: 'Guest DNS', action: 'allow', ...GUESTS };
  expect((await preview('create_firewall_policy', input)).summary).toBe(
    'It goes after these, and the first to match wins: Guest printing, Block guests.',
  );
  const result = await change('create_firewall_policy', input);
  expect((await read('get_firewall_policy_order', GUESTS)).data.at(-1).name).toBe('Guest DNS');
  await undo(result);
});

describe('a derived policy', () => {
  const policy_id = 'Guest printing (Return)';

  test.each([
    ['update_firewall_policy', { enabled: false }],
    ['set_firewall_policy_logging', { enabled: true }],
    ['delete_firewall_policy', {}],
  ])('is refused in the plan of %s', async (tool, input) => {
    const error = await refusal(preview(tool, { policy_id, ...input }));
    expect(error.message).toContain(`${policy_id} is a derived policy`);
  });

  test('is left out of a new order', async () => {
    const result = await change('move_firewall_policy', { policy_id: 'Block guests', first: true });
    expect(result).toMatchObject(VERIFIED);
    await undo(result);
  });
});

describe("a zone's networks", () => {
  test('are read back once they have stopped lagging, and can be undone', async () => {
    sim.console('keyed').faults.zoneLagMs = 300;
    const result = await change('update_firewall_zone', { zone_id: 'Dmz', networks: ['Office'] });
    expect(result).toMatchObject(VERIFIED);
    expect(await undo(result)).toMatchObject(VERIFIED);
    expect(named(networksOf(site), 'Office').zoneId).toBe(zoneNamed(site, 'Internal'));
  });

  test('fall back to Internal, as the plan says', async () => {
    const { warnings } = await preview('update_firewall_zone', {
      zone_id: 'Hotspot',
      networks: [],
    });
    expect(warnings).toEqual(['Guest moves to the Internal zone, and falls under its policies.']);
  });

  test('cannot just leave Internal', async () => {
    const input = { zone_id: 'Internal', networks: ['Default'] };
    const error = await refusal(change('update_firewall_zone', input));
    expect([error.message, writes()]).toEqual([expect.stringContaining('out of Internal'), []]);
  });
});

test('a traffic list that only a disabled policy uses is not deleted', async () => {
  const trafficMatchingListId = named(trafficListsOf(site), 'Web ports').id;
  const portFilter = { type: 'TRAFFIC_MATCHING_LIST', matchOpposite: false, trafficMatchingListId };
  const policy = named(policiesOf(site), 'Block guests');
  policy.enabled = false;
  policy.destination.trafficFilter = { type: 'PORT', portFilter };
  expect(
    await refusal(change('delete_traffic_matching_list', { list_id: 'Web ports' })),
  ).toMatchObject({
    code: 'conflict',
    message: 'Web ports is used by Block guests (disabled).',
  });
  expect(writes()).toEqual([]);
});
