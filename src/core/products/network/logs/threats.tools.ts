// What a gateway's intrusion detection and prevention has seen.
import type { SiteContext } from '../../../tool/context.ts';
import { window } from '../../../tool/inputs.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { unlessAbsent } from '../../../unifi/absent-path.ts';
import { epochMillisTime, number, object, text } from '../../../unifi/decode/fields.ts';
import { orElse } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { sinceInput } from '../since-input.ts';
import { classicOnly, onSite, querySite, requireClassic, siteRows } from '../site.ts';
import { type LogEntry, readLogSubcategory } from './system-log.ts';

const MOST_EVENTS = 1000;

/** An older event's severity is Suricata's, where 1 is the worst. */
const SEVERITIES = [null, 'HIGH', 'MEDIUM', 'LOW'];

export const listThreats = defineTool({
  ...onSite,
  ...classicOnly,
  name: 'list_threats',
  tier: 'read',
  description:
    "List the threats that a site's intrusion prevention has detected or blocked, newest first, with their source and destination.",
  tags: ['IPS', 'IDS', 'attacks', 'intrusions', 'malware', 'Suricata'],
  input: {
    since: sinceInput('7d'),
    limit: window.limit,
  },
  async run({ since, limit }, context) {
    await requireClassic(context, 'listing threats');
    const topic = { category: 'SECURITY', subcategory: 'SECURITY_INTRUSION_PREVENTION' };
    const logged = await unlessAbsent(readLogSubcategory(context, topic, { since, limit }));
    // Each source answers with nothing on the versions that use the other.
    const threats = logged?.length
      ? logged.map(loggedThreat)
      : await olderThreats(context, since, logged !== undefined);
    const note = await noteOn(threats.length, !logged?.length, context);
    return { ...listOf(threats.slice(0, limit)), ...(note && { note }) };
  },
});

function loggedThreat({
  time,
  severity,
  key,
  message,
  parameters,
}: LogEntry & { parameters: JsonObject }) {
  const named = (...names: string[]) => {
    const { name, id } = object(names.map((one) => parameters[one]).find(Boolean));
    return text(name) ?? text(id);
  };
  return {
    time,
    severity,
    blocked: key === null ? null : key.includes('BLOCKED'),
    source_name: named('SRC_CLIENT', 'SRC_IP'),
    destination_name: named('DST_CLIENT', 'DST_IP'),
    destination_port: null as number | null,
    description: named('SIGNATURE') ?? message,
  };
}

async function olderThreats(context: SiteContext, since: Date, mayBeAbsent: boolean) {
  const body = { start: since.getTime(), end: Date.now(), _limit: MOST_EVENTS };
  const reading = querySite(context, '/stat/ips/event', body);
  const events = (await (mayBeAbsent ? unlessAbsent(reading) : reading)) ?? [];
  return events
    .map((event) => ({
      time: epochMillisTime(event.time),
      severity: SEVERITIES[number(event.inner_alert_severity) ?? 0] ?? null,
      blocked:
        text(event.inner_alert_action) === null ? null : event.inner_alert_action === 'blocked',
      source_name: text(event.src_ip),
      destination_name: text(event.dest_ip),
      destination_port: number(event.dest_port),
      description: text(event.inner_alert_signature),
    }))
    .sort((one, other) => (other.time ?? '').localeCompare(one.time ?? ''));
}

/** An empty list is no comfort where nothing is looking. */
async function noteOn(count: number, isCapped: boolean, context: SiteContext) {
  if (isCapped && count >= MOST_EVENTS) return `The controller gives at most ${MOST_EVENTS}.`;
  if (count > 0) return undefined;
  const settings = await orElse(siteRows(context, '/rest/setting'), []);
  const isOff = settings.some(({ key, ips_mode }) => key === 'ips' && ips_mode === 'disabled');
  return isOff ? 'Intrusion prevention is off, so it detects nothing.' : undefined;
}
