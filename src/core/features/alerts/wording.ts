// Words a message: which customer, what, since when, and the command to run next.
import { randomUUID } from 'node:crypto';
import { specOfKind } from '../../fleet/alerts/kinds.ts';
import { listed } from '../../util/choose.ts';
import { counted } from '../../util/counted.ts';
import { formatLength } from '../../util/durations.ts';
import { groupBy } from '../../util/lists.ts';
import { singleLine, truncate } from '../../util/untrusted-text.ts';
import type { AlertMessage, ShownAlert } from './message.ts';

/** With these, a message in ASCII fits the smallest limit of any service: ntfy's 4,096 bytes. */
const MOST_LINES = 8;
const LONGEST_LINE = 320;
const LONGEST_NAME = 80;
const MOST_ALERTS = 200;

const PREFIXES = { firing: '', reminder: 'Still open: ', resolved: 'Resolved: ' };

export interface MessageDraft extends Pick<
  AlertMessage,
  'incident_id' | 'status' | 'kind' | 'alerts'
> {
  /** The incident's alerts that are open after this message. */
  open: ShownAlert[];
  /** No controller answers at all. */
  cutOff?: boolean;
}

export function composeMessage({ cutOff, ...draft }: MessageDraft): AlertMessage {
  const { incident_id, kind, status } = draft;
  const [alerts, open] = [distinct(kind, draft.alerts), distinct(kind, draft.open)];
  const remaining = listed(
    open.map((alert) => nameOf(alert) || alert.summary),
    3,
  );
  const commands = new Set(alerts.map(({ command }) => command));
  const [command = ''] = commands.size === 1 ? commands : ['unifi alert list'];
  const lines = [
    cutOff && "No controller answers, so the fault may be in the worker's own connection.",
    ...describeAll(alerts),
    status === 'resolved' && open.length > 0 && `Still open: ${remaining}.`,
    status !== 'resolved' && `Next: ${command}`,
  ];
  return {
    id: randomUUID(),
    incident_id,
    status,
    kind,
    severity: specOfKind(kind).severity,
    title: inert(PREFIXES[status] + titleOf(kind, alerts)),
    lines: lines.filter((line) => line !== false && line !== undefined).map(inert),
    count: alerts.length,
    still_open: open.length,
    alerts: alerts.slice(0, MOST_ALERTS),
    created_at: new Date().toISOString(),
  };
}

/** A test and its recovery. They look like real ones, so that they pass the same filters. */
export function composeTest(channelName: string): [AlertMessage, AlertMessage] {
  const firing: AlertMessage = {
    id: randomUUID(),
    incident_id: randomUUID(),
    status: 'firing',
    kind: 'test',
    severity: 'info',
    title: 'Test alert from unifi',
    lines: [`The channel ${channelName} works. Nothing is wrong.`, 'Next: unifi alert list'],
    count: 0,
    alerts: [],
    still_open: 0,
    created_at: new Date().toISOString(),
  };
  return [firing, { ...firing, id: randomUUID(), status: 'resolved' }];
}

/** Chat and mail programs make links and mentions of plain text too, so break up what they look for. */
function inert(text: string): string {
  return singleLine(text)
    .replaceAll('://', '[:]//')
    .replace(/\b(www)\./gi, '$1[.]')
    .replaceAll('](', '] (')
    .replaceAll('@', '＠')
    .replaceAll('<', '‹')
    .replaceAll('>', '›');
}

function distinct(kind: string, alerts: ShownAlert[]): ShownAlert[] {
  if (!specOfKind(kind).oncePerSite) return alerts;
  const bySite = groupBy(alerts, (one) => [one.controller, one.console, one.site].join('\n'));
  return [...bySite.values()].flatMap((ofSite) => ofSite.slice(0, 1));
}

function titleOf(kind: string, alerts: ShownAlert[]): string {
  const [first, second] = alerts;
  if (first && !second) return [nameOf(first), first.summary].filter(Boolean).join(': ');
  const controllers = new Set(alerts.map(({ controller }) => controller));
  const where = controllers.size === 1 && first?.controller ? `${first.controller}: ` : '';
  return `${where}${alerts.length} ${specOfKind(kind).several}`;
}

/** A long list gets one line for each controller's sites that have the same fault. */
function describeAll(alerts: ShownAlert[]): string[] {
  const sameFault = (alert: ShownAlert) =>
    alerts.length > MOST_LINES ? `${alert.controller} ${alert.summary} ${alert.detail}` : alert;
  const groups = [...groupBy(alerts, sameFault).values()];
  const lines = groups.slice(0, MOST_LINES).map(describe);
  const others = groups.slice(MOST_LINES).flat().length;
  return others > 0 ? [...lines, `And ${others} more.`] : lines;
}

function describe([first, ...others]: ShownAlert[]): string {
  if (!first) return '';
  const { controller, summary, detail, since, resolved_at, flapping } = first;
  const name = nameOf(first);
  const who = others.length > 0 ? `${name} and ${counted(others.length, 'other')}` : name;
  const where = controller === null || controller === name ? who : `${who} (${controller})`;
  // An error begins with its controller's name, which has just been said.
  const fault = detail?.startsWith(`${controller}: `)
    ? detail.slice(`${controller}: `.length)
    : detail;
  const what = [where, fault ?? summary].filter(Boolean).join(': ').replace(/\.$/, '');
  const lasted = resolved_at && (Date.parse(resolved_at) - Date.parse(since)) / 1000;
  const when = `${since.slice(0, 16).replace('T', ' ')} UTC`;
  const period = lasted ? `From ${when}, for ${formatLength(lasted)}.` : `Since ${when}.`;
  const damping = flapping && !resolved_at ? ' Flapping: quiet until it is steady.' : '';
  const ending = `. ${period}${damping}`;
  return truncate(what, LONGEST_LINE - ending.length) + ending;
}

const nameOf = ({ name }: ShownAlert) => truncate(name ?? '', LONGEST_NAME);
