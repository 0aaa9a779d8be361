import * as z from 'zod';
import { EXIT } from '../../errors.ts';
import { checkHealth } from '../../fleet/health/check.ts';
import { type Health, HEALTH_STATES } from '../../fleet/health/judge.ts';
import { type DatedObservation, recordHealth } from '../../fleet/health/snapshots.ts';
import { consoleLabels, siteLabels } from '../../fleet/labels.ts';
import { placeOf, siteIdOf } from '../../fleet/model.ts';
import { defineTool, listOf } from '../../pipeline/tool.ts';

export const fleetHealth = defineTool({
  name: 'fleet_health',
  module: 'fleet',
  tier: 'read',
  description:
    'Show the health of every site, worst first, each with its reason. `counts` ignores the health filter.',
  tags: ['status', 'down', 'offline', 'outage', 'broken', 'problems', 'monitor'],
  target: 'fleet',
  input: {
    health: z.enum(HEALTH_STATES).optional().describe('Only sites in this state'),
    fail_on: z
      .enum(['degraded', 'down'])
      .optional()
      .describe('Fail the check if a site is this bad, unknown or stale'),
  },
  async run({ health, fail_on }, context) {
    const observations = await checkHealth(context, context.selection);
    const rows = (await recordHealth(await context.store(), observations)).map(toRow);
    rows.sort(worstFirst);
    const count = (state: Health) => rows.filter((row) => row.health === state).length;
    return {
      ...listOf(rows.filter((row) => health === undefined || row.health === health)),
      counts: {
        ok: count('ok'),
        degraded: count('degraded'),
        down: count('down'),
        unknown: count('unknown'),
      },
      ...(fail_on && { check: check(rows, fail_on) }),
    };
  },
  exitCode: (result) => (result.check?.passed === false ? EXIT.checkFailed : undefined),
});

type HealthRow = ReturnType<typeof toRow>;

function toRow({ target, finding, since }: DatedObservation) {
  const { controller, console, site } = target;
  const { health, reason, detail, ...facts } = finding;
  const inherited = console ? consoleLabels(console) : controller.labels;
  return {
    ...placeOf(target),
    site: site?.name ?? null,
    site_id: site ? siteIdOf(site) : null,
    labels: site ? siteLabels(site) : inherited,
    health,
    reason,
    detail,
    since: since === undefined ? null : new Date(since).toISOString(),
    muted: false,
    ...facts,
    age_seconds: health === 'unknown' ? null : 0,
    stale: false,
  };
}

function worstFirst(one: HealthRow, other: HealthRow): number {
  const offline = (row: HealthRow) => (row.devices_total ?? 0) - (row.devices_online ?? 0);
  const title = (row: HealthRow) => [row.controller, row.console, row.site].join('\n');
  return (
    HEALTH_STATES.indexOf(one.health) - HEALTH_STATES.indexOf(other.health) ||
    offline(other) - offline(one) ||
    (title(one) < title(other) ? -1 : 1)
  );
}

/** What could not be checked fails too, so that monitoring cannot pass blind. */
function check(rows: HealthRow[], threshold: 'degraded' | 'down') {
  const tolerated: Health[] = threshold === 'down' ? ['ok', 'degraded'] : ['ok'];
  const failing = rows.filter(
    (row) => !row.muted && (row.stale || !tolerated.includes(row.health)),
  );
  return { fail_on: threshold, passed: failing.length === 0, failing: failing.length };
}
