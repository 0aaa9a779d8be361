// Takes every resource of a site's configuration through each change and its undo, on every way in.
// The changes are its commands' help examples, so a new resource needs no new test.
// @module-tag stress
import { afterEach, describe, expect, test, vi } from 'vitest';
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

const configuration = (await allResources(runtime)).filter(
  ({ section, write }) => section && write,
);

const toolOf = ({ write, names: [one] }, verb, prefix = verb) =>
  findEntry(write[verb].name ?? `${prefix}_${one}`);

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

afterEach(() => {
  for (const check of requestChecks) check(sim.requests);
  sim.clearRequests();
});

async function apply(tool, input) {
  const result = await call(tool, { ...input, confirm: true });
  expect(result.verification, tool).toEqual({ status: 'verified' });
  return result;
}

const undo = ({ call_id }) => apply('undo', { call_id });
const preview = (tool, input) => call(tool, { ...input, dry_run: true });

describe.each(WAYS)('through $way', ({ name, at }) => {
  const offering = (verb) =>
    configuration
      .filter((resource) => resource.write[verb] && !isOtherFirewall(resource, name))
      .map((resource) => [resource.names[1], resource, toolOf(resource, verb)])
      .filter(([, , tool]) => isOffered(tool, name));

  async function exampleOf(tool) {
    const [example] = await examplesOf(tool);
    expect(example, 'an example that needs no file or variable').toBeDefined();
    const given = Object.entries(example).filter(([key]) => !PLACE_OR_MANNER.test(key));
    return { ...Object.fromEntries(given), ...at };
  }

  test.each(offering('create'))(
    '%s: create and delete, then undo both',
    async (many, resource, tool) => {
      const input = await exampleOf(tool);
      const keys = async () =>
        (await call(`list_${many}`, at)).data.map(resource.key).map(String).sort();
      const before = await keys();

      const created = await apply(tool.name, input);
      expect(await keys()).not.toEqual(before);
      const removal = toolOf(resource, 'remove', 'delete').name;
      const deleted = await apply(removal, { ...at, [resource.argument]: created.id });
      expect(await keys()).toEqual(before);

      await undo(deleted);
      expect((await preview(tool.name, input)).changes).toEqual([]);
      await undo(created);
      expect(await keys()).toEqual(before);
    },
  );

  test.each(offering('update'))('%s: update, then undo', async (_, __, tool) => {
    const input = await exampleOf(tool);
    const plan = await preview(tool.name, input);
    await undo(await apply(tool.name, input));

    const again = await preview(tool.name, input);
    expect(again.changes).toHaveLength(plan.changes.length);
    expect(replacedBy(again)).toEqual(expect.arrayContaining(replacedBy(plan)));
  });
});
