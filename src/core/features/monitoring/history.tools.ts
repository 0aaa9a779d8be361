import { placeFields } from '../../fleet/place-key.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { availabilityPercent, monitoredPercent } from './history/availability.ts';
import { periodFields, periodInput, periodOf } from './history/period.ts';
import { selectedHistory, type SiteHistory } from './history/read.ts';

export const fleetHistory = defineTool({
  name: 'fleet_history',
  module: 'fleet',
  tier: 'read',
  description:
    "Show each site's availability and outages over a period, least available first. " +
    'It reads stored checks only. Time without checks counts as unmonitored, never as up.',
  tags: ['uptime', 'downtime', 'availability', 'sla', 'outages', 'last month'],
  target: 'fleet',
  input: periodInput,
  async run(input, context) {
    const period = periodOf(input, context.settings);
    const rows = await selectedHistory(context, period, historyRow);
    return { ...periodFields(period), ...listOf(rows) };
  },
});

export const fleetOutages = defineTool({
  name: 'fleet_outages',
  module: 'fleet',
  tier: 'read',
  description:
    'List every outage in a period, latest first, with its length and reason. It reads stored checks only.',
  tags: ['incidents', 'downtime', 'went down', 'when', 'timeline'],
  target: 'fleet',
  input: periodInput,
  async run(input, context) {
    const period = periodOf(input, context.settings);
    const bySite = await selectedHistory(context, period, ({ target, outages }) => {
      const place = placeFields(target);
      // With a spread, V8 would give each row a hidden class of its own, and triple its size.
      return outages.map((outage) => Object.assign({}, place, outageRow(outage)));
    });
    const rows = bySite.flat().sort(latestFirst);
    return { ...periodFields(period), ...listOf(rows) };
  },
});

const seconds = (milliseconds: number) => Math.round(milliseconds / 1000);

type OutageRow = ReturnType<typeof outageRow>;
const latestFirst = ({ started_at: one }: OutageRow, { started_at: other }: OutageRow) =>
  Number(one < other) - Number(one > other);

function historyRow({ target, time, outages }: SiteHistory) {
  return {
    ...placeFields(target),
    availability_percent: availabilityPercent(time),
    monitored_percent: monitoredPercent(time),
    ok_seconds: seconds(time.ok),
    degraded_seconds: seconds(time.degraded),
    down_seconds: seconds(time.down),
    unmonitored_seconds: seconds(time.unmonitored),
    outage_count: outages.length,
    outages: outages.map(outageRow),
  };
}

function outageRow(outage: SiteHistory['outages'][number]) {
  return {
    started_at: new Date(outage.startedAt).toISOString(),
    ended_at: outage.ongoing ? null : new Date(outage.endedAt).toISOString(),
    seconds: seconds(outage.milliseconds),
    reason: outage.reason,
    detail: outage.detail,
  };
}
