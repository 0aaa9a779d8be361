import * as z from 'zod';
import { failingChannels } from '../../fleet/alerts/channel-status.ts';
import { ALERT_KINDS, specOfKind } from '../../fleet/alerts/kinds.ts';
import { liveWorkers } from '../../platform/heartbeat.ts';
import type { Reader } from '../../platform/store/store.ts';
import type { AlertRow } from '../../platform/store/tables/alerts.ts';
import { mayUseModule } from '../../tool/opt-in.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { noteNames } from '../../util/seen-names.ts';
import { DAY_MS } from '../../util/time.ts';
import { pastMoment } from '../../util/values.ts';
import { mutedAlerts } from '../monitoring/health/alerts.ts';
import { readMutes } from '../monitoring/health/mutes.ts';
import { AlertPlaces } from './places.ts';

const SEVERITIES = ['critical', 'error', 'warning', 'info'];
const STATES = ['open', 'event', 'resolved'] as const;

export const listAlerts = defineTool({
  name: 'list_alerts',
  module: 'fleet',
  tier: 'read',
  description:
    "List unifi's own open alerts and the last day's events, worst first, and any channel that cannot deliver them. No controller is asked.",
  tags: ['incident', 'notification', 'paged', 'on-call', 'undelivered'],
  target: 'none',
  input: {
    kind: z.enum(Object.keys(ALERT_KINDS)).optional().describe('Only this kind'),
    since: pastMoment.optional().describe('Also those resolved since this time, such as 7d'),
    limit: z.int().positive().default(200).describe('Return at most this many rows'),
  },
  async run({ kind, since, limit }, context) {
    const store = await context.store();
    const { labels } = context.principal.scope;
    const places = new AlertPlaces(await context.fleet());
    const kinds = Object.keys(ALERT_KINDS).filter((one) => {
      const { module } = specOfKind(one);
      return (kind ?? one) === one && (!module || mayUseModule(module, context));
    });
    const visible = (await readAlerts(store.read, since?.getTime() ?? Date.now() - DAY_MS))
      .filter((alert) => kinds.includes(alert.kind) && places.isWithin(alert, labels))
      .map((alert) => ({ ...alert, state: stateOf(alert, places) }))
      .filter(({ state }) => since !== undefined || state !== 'resolved')
      .sort(
        (one, other) =>
          STATES.indexOf(one.state) - STATES.indexOf(other.state) ||
          severityRank(one) - severityRank(other) ||
          other.since - one.since,
      );
    const shown = visible.slice(0, limit);
    const mutesOf = await readMutes(context);
    const muted = await mutedAlerts(store.read, shown, (alert) => places.find(alert), mutesOf);
    const rows = shown.map(({ state, ...alert }) => ({
      ...places.show(alert),
      kind: alert.kind,
      severity: specOfKind(alert.kind).severity,
      state,
      muted: state === 'open' && muted.has(alert.id),
      resolved_at:
        state === 'resolved' && alert.resolved_at
          ? new Date(alert.resolved_at).toISOString()
          : null,
    }));
    // They were written earlier, round names that this call has not read, so a model gets each quoted whole.
    noteNames({ names: rows.flatMap(({ summary, detail }) => [summary, detail]) });
    return {
      ...listOf(rows),
      total: visible.length,
      failing_channels: await failingChannels(store.read, labels),
      worker_running: (await liveWorkers(store)).length > 0,
    };
  },
});

function readAlerts(read: Reader, since: number): Promise<AlertRow[]> {
  return read
    .selectFrom('alerts')
    .selectAll()
    .where((alert) => alert('resolved_at', 'is', null).or('resolved_at', '>=', since))
    .execute();
}

/** Without a worker, nothing has yet resolved what expired or lost its controller. */
function stateOf(alert: AlertRow, places: AlertPlaces): (typeof STATES)[number] {
  if (specOfKind(alert.kind).momentary) return 'event';
  const expired = (alert.expires_at ?? Infinity) <= Date.now();
  return alert.resolved_at !== null || expired || places.isUnwatched(alert) ? 'resolved' : 'open';
}

const severityRank = ({ kind }: AlertRow) => SEVERITIES.indexOf(specOfKind(kind).severity);
