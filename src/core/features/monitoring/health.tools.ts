import * as z from 'zod';
import { answerFromSnapshots, freshnessInput, snapshotAge } from '../../fleet/freshness.ts';
import { consoleLabels, siteLabels } from '../../fleet/labels.ts';
import { sameWords } from '../../fleet/names.ts';
import { placeFields } from '../../fleet/place-key.ts';
import { Selector } from '../../fleet/selection.ts';
import type { Contexts } from '../../tool/context.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { EXIT } from '../../util/errors.ts';
import { type Health, HEALTH_STATES } from './health/judge.ts';
import { describeMute } from './health/mutes.ts';
import { countStates, liveHealth, type SiteHealth, storedHealth } from './health/read.ts';

export const fleetHealth = defineTool({
  name: 'fleet_health',
  module: 'fleet',
  tier: 'read',
  description:
    'Show the health of every site, worst first, each with its reason. `counts` ignores the health filter.',
  tags: ['status', 'down', 'offline', 'outage', 'broken', 'problems', 'monitor'],
  target: 'fleet',
  input: {
    health: z.array(z.enum(HEALTH_STATES)).min(1).optional().describe('Only sites in these states'),
    fail_on: z
      .enum(['degraded', 'down'])
      .optional()
      .describe('Fail the check if a site is this bad, unknown or stale'),
    ...freshnessInput,
  },
  async run({ health, fail_on, ...freshness }, context) {
    const cached = await answerFromSnapshots(freshness, context);
    const sites = await (cached ? storedHealth : liveHealth)(context, context.selection);
    const rows = sites.map(toRow);
    const note = await doubtAboutName(sites, context);
    return {
      ...listOf(rows.filter((row) => health?.includes(row.health) ?? true)),
      counts: countStates(sites),
      unmuted_counts: countUnmuted(sites),
      ...(cached && snapshotAge(rows)),
      ...(note && { note }),
      ...(fail_on && { check: check(sites, fail_on) }),
    };
  },
  exitCode: (result) => (result.check?.passed === false ? EXIT.checkFailed : undefined),
});

/** A controller that has never answered may hold any site, so it also matches a mistyped name. */
async function doubtAboutName(sites: SiteHealth[], context: Contexts['fleet']) {
  const { site: name } = context.selection;
  if (name === undefined) return undefined;
  const isNamed = ({ target: { site, controller } }: SiteHealth) =>
    site !== undefined || sameWords(controller.name, name);
  if (sites.some(isNamed)) return undefined;
  const { hint = '' } = new Selector(await context.fleet(), context.selection).nothingSelected();
  return `No known site is named "${name}", but what did not answer may hold it. ${hint}`;
}

function toRow({ target, finding, since, muted, mutes, ageSeconds, stale, doubt }: SiteHealth) {
  const { controller, console, site } = target;
  const { health, reason, detail, offline, tunnels_down, ...facts } = finding;
  const inherited = console ? consoleLabels(console) : controller.labels;
  return {
    ...placeFields(target),
    labels: site ? siteLabels(site) : inherited,
    health,
    reason,
    detail: doubt === null ? detail : `${detail ? `${detail}. ` : ''}Last check failed: ${doubt}`,
    since: since === null ? null : new Date(since).toISOString(),
    muted,
    ...facts,
    age_seconds: ageSeconds,
    stale,
    ...(mutes.length > 0 && { mutes: mutes.map(describeMute) }),
  };
}

/** Leaves out muted sites and the faults of muted devices. A stale `ok` counts as unknown. */
function countUnmuted(sites: SiteHealth[]): Record<Health, number> {
  const counts = { down: 0, degraded: 0, unknown: 0, ok: 0 };
  for (const { muted, stale, unexcused } of sites) {
    if (!muted) counts[stale && unexcused === 'ok' ? 'unknown' : unexcused] += 1;
  }
  return counts;
}

/** A site that could not be checked also fails, so that monitoring cannot pass without data. */
function check(sites: SiteHealth[], threshold: 'degraded' | 'down') {
  const tolerated: Health[] = threshold === 'down' ? ['ok', 'degraded'] : ['ok'];
  const failing = sites.filter(
    ({ muted, stale, unexcused }) => !muted && (stale || !tolerated.includes(unexcused)),
  );
  return { fail_on: threshold, passed: failing.length === 0, failing: failing.length };
}
