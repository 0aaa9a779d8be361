// Takes every resource of a site's configuration through each change and its undo, on every way in.
// The changes are its commands' help examples, so a new resource needs no new test.
import { describe, expect, test, vi } from 'vitest';
import { allResources } from '../../../src/core/resources/registry.ts';
import { findEntry } from '../../../src/core/tool/catalogue.ts';
import { demoFleet } from '../../../src/simulator/fleets/demo-fleet.ts';
import { classicCheck } from '../../support/classic-specs.ts';
import { startFleet } from '../../support/cli.ts';
import { examplesOf } from '../../support/examples.ts';
import { openCaller } from '../../support/in-process.ts';
import { specCheck } from '../../support/specs.ts';
import { everyWay, QUICK, WAYS } from '../products/network/classic/support.ts';

// The connector's rate limit has no setting.
vi.mock('../../../src/core/unifi/rate-limits.ts', () => ({ limitsFor: () => [] }));

// The examples are written for this site of the demo fleet, so every console gets its contents.
const { devices, clients } = demoFleet().consoles.find(({ name }) => name === 'harbour-dental');
const { sim, home } = await startFleet(everyWay({ devices, clients }), QUICK);
const { call, runtime } = openCaller(home);
const requestChecks = [classicCheck(), specCheck()];

const PLACE_OR_MANNER = /^(controller|console_id|site_id|labels|all_\w+|dry_run|confirm|plan_id)$/;
const VERBS = { create: 'create', update: 'update', remove: 'delete' };

const configuration = (await allResources(runtime)).filter(({ section, write }) => section && write);

const changes = configuration.flatMap((resource) =>
  Object.entries(VERBS)
    .filter(([verb]) => resource.write[verb])
    .map(([verb, prefix]) => {
      const tool = findEntry(resource.write[verb].name ?? `${prefix}_${resource.names[0]}`);
      return { resource, verb, tool, name: tool.name };
    }),
);

const isOffered = ({ needs }, name) => needs.classic || ['keyed', 'shop'].includes(name);

/** The self-hosted controller has the legacy firewall, and the others have zones. */
const isOtherFirewall = ({ names: [one] }, name) =>
  (name === 'hosted' ? ['firewall_policy', 'firewall_zone'] : ['firewall_rule']).includes(one);

/** The values that a plan would replace. A classic field cannot be removed, only emptied. */
const replacedBy = ({ changes }) =>
  changes
    .flatMap(({ diff = [] }) => diff)
    .filter(({ from }) => ![null, undefined, '', false].includes(from) && from.length !== 0)
    .map(({ field, from }) => [field, from]);

test('there are resources of every kind to test', () => {
  expect(configuration.length).toBeGreaterThan(15);
  expect(new Set(configuration.map(({ kind }) => kind)).size).toBe(3);
});

describe.each(WAYS)('through $way', ({ name, at }) => {
  const offered = changes.filter(
    ({ resource, tool }) => isOffered(tool, name) && !isOtherFirewall(resource, name),
  );

  test.each(offered)('$name is verified, and undone', async ({ resource, verb, tool }) => {
    sim.clearRequests();
    const [example] = await examplesOf(tool);
    expect(example, 'an example that needs no file or variable').toBeDefined();
    const given = Object.entries(example).filter(([key]) => !PLACE_OR_MANNER.test(key));
    const input = { ...Object.fromEntries(given), ...at };
    const preview = () => call(tool.name, { ...input, dry_run: true });
    const keys = async () =>
      (await call(`list_${resource.names[1]}`, at)).data
        .map((row) => JSON.stringify(resource.key(row)))
        .sort();

    const [before, plan] = [await keys(), await preview()];
    expect(plan.changes).not.toEqual([]);
    const result = await call(tool.name, { ...input, confirm: true });
    expect(result.verification).toEqual({ status: 'verified' });
    expect(await keys()).toHaveLength(before.length + { create: 1, update: 0, remove: -1 }[verb]);

    const undone = await call('undo', { call_id: result.call_id, confirm: true });
    expect(undone.verification).toEqual({ status: 'verified' });
    expect(await keys()).toEqual(before);
    const again = await preview();
    expect(again.changes).not.toEqual([]);
    expect(replacedBy(again)).toEqual(expect.arrayContaining(replacedBy(plan)));
    for (const check of requestChecks) check(sim.requests);
  });
});
