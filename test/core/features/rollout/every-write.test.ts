// Rolls out every write to a site that the catalogue has, with the arguments of its help examples,
// over four sites that are each reached another way.
// @module-tag stress
import { beforeAll, expect, it } from 'vitest';
import { catalogue } from '../../../../src/core/tool/catalogue.ts';
import { startTour } from '../../../support/tour.ts';
import { QUICK, sitesOf } from './support.ts';

/** The writes that are not rolled out here, and why. */
const EXEMPT = {
  accept_finding: 'It takes no selection: each finding is accepted by itself.',
  withdraw_acceptance: 'It takes no selection either.',
  delete_site: 'It takes no selection: a site is deleted by name, one at a time.',
  retire_wan: 'It needs a WAN line that was seen once and has gone since.',
};

const PLACES = [
  { controller: 'harbour-dental', site_id: 'default' },
  { controller: 'tern-freight', site_id: 'default' },
  { controller: 'hosted', site_id: 'Head Office' },
  { controller: 'cloud', console_id: 'Juniper Hotel', site_id: 'default' },
];
const SITES = ['harbour-dental', 'tern-freight', 'hosted/Head Office', 'Juniper Hotel'];
/** In the order in which they leave something for the next to work on. */
const STAGES = [/^create_/, /^(?!delete_|remove_|restart_|power_|upgrade_)/, /^delete_/, /./];

// The sites are selected by name, so they are renamed last.
const stageOf = ({ name }) =>
  name === 'rename_site' ? STAGES.length : STAGES.findIndex((pattern) => pattern.test(name));
const writes = catalogue()
  .filter(({ mutates, target }) => mutates && target === 'site')
  .toSorted((one, other) => stageOf(one) - stageOf(other));

let tour;
beforeAll(async () => {
  tour = await startTour(QUICK);
  for (const console of tour.sim.fleet.consoles) console.restartMs = 10;
  for (const device of sitesOf(tour.sim).flatMap(({ devices }) => devices))
    device.upgradeTo = '9.0.0.1';
});

it('exempts only writes that exist', () => {
  expect(writes.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(EXEMPT)));
});

it.each(writes.filter(({ name }) => !(name in EXEMPT)))('rolls out $name', async (tool) => {
  const { call, callsOf, attempt } = tour;
  const refusals = [];
  for (const aimed of await callsOf(tool)) {
    const input = { ...aimed, controller: undefined, console_id: undefined, site_id: undefined };
    const alone = await Promise.all(
      PLACES.map((place) => attempt(tool, { ...input, ...place, dry_run: true })),
    );
    const changing = PLACES.filter((_, index) => alone[index].result?.changes.length > 0);
    refusals.push(...alone.flatMap(({ error }) => error?.message ?? []));
    if (changing.length === 0) continue;

    // Some examples take a device away, which the health check rightly counts against the site.
    const pace = { soak_seconds: 0, max_failures: 4, on_failure: 'halt', confirm: true };
    const noWait = 'wait' in tool.inputSchema.properties && !/^(restart|upgrade)_/.test(tool.name);
    const rollout = await call(tool.name, {
      ...input,
      ...(noWait && { wait: false }),
      sites: SITES,
      ...pace,
    });
    const verified = rollout.data.filter(({ state }) => state === 'verified');
    expect(verified.length, JSON.stringify(rollout.data)).toBeGreaterThan(0);
    // Wherever the rollout did not make the change, the controller refuses it on its own too.
    for (const place of changing.filter(
      (one) => !verified.some((step) => step.controller === one.controller),
    )) {
      const { error } = await attempt(tool, { ...input, ...place, confirm: true });
      const step = rollout.data.find(({ controller }) => controller === place.controller);
      expect(step).toMatchObject({ state: 'failed', detail: error?.message });
    }
    expect([rollout.state, rollout.count]).toEqual(['completed', PLACES.length]);
    expect(verified.filter(({ plan_id }) => !plan_id)).toEqual([]);
    // A later example may need the object under its old name.
    if (tool.name.startsWith('update_') && input.name) await call('undo', { confirm: true });
    return;
  }
  expect.fail(`No example of ${tool.name} changes anything: ${[...new Set(refusals)].join(' ')}`);
});
