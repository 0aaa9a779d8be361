// Keeps a site's alerts in step with its health, in the transaction that records a check.
import {
  alertText,
  commandAt,
  type NewAlert,
  raiseAlerts,
  resolveAlerts,
} from '../../../fleet/alerts/raise.ts';
import type { Target } from '../../../fleet/model.ts';
import { idOf, idOfKey, keyOf, rowsByPlace } from '../../../fleet/place-key.ts';
import type { Reader, Writer } from '../../../platform/store/store.ts';
import type { AlertRow } from '../../../platform/store/tables/alerts.ts';
import type { Snapshot } from './advance.ts';
import type { Observation } from './check.ts';
import type { HealthFinding } from './judge.ts';
import { healthExcusing, type Mute } from './mutes.ts';

/**
 * The subjects of health alerts, worst first. A check reports only a site's worst fault, so it
 * shows that those before it have ended and says nothing of those after it.
 */
const FAULTS = ['down', 'wan_down', 'vpn_down', 'device_offline'];
const HEALTH_KINDS = ['down', 'degraded'];

/** A fault that begins this often within the window is flapping. The periods are health intervals. */
const FLAPPING = { times: 3, window: 60, steadyFor: 15 };

export interface HealthAlertRules {
  now: number;
  intervalMs: number;
  /** The worker's checks cover whole controllers, and confirm a failure to answer. */
  byWorker: boolean;
}

interface CheckedSite {
  target: Target;
  next: Snapshot;
}

export async function updateHealthAlerts(
  writer: Writer,
  observations: Observation[],
  checked: CheckedSite[],
  rules: HealthAlertRules,
): Promise<void> {
  const targets = checked.map(({ target }) => target);
  const recent = await readRecentAlerts(writer, targets, rules);
  const observed = new Map(observations.map((one) => [idOf(one.target), one]));
  const believed = checked.filter(({ next }) => next.doubt === null);
  const faulty = believed.filter(({ next }) => faultOf(next.finding) !== undefined);
  const mutes = await rowsByPlace(
    faulty.map(({ target }) => target),
    (ids) =>
      writer
        .selectFrom('mutes')
        .selectAll()
        .where('controller_id', 'in', ids)
        .where('expires_at', '>', rules.now)
        .execute(),
  );

  const raised: NewAlert[] = [];
  for (const site of faulty) {
    const id = idOf(site.target);
    const fault = audibleFault(site.next.finding, mutes.get(id) ?? []);
    const unanswered = observed.get(id)?.unanswered === true;
    // One failed request from a laptop is no reason to wake anybody.
    if (fault === undefined || (unanswered && !rules.byWorker)) continue;
    const same = (recent.get(id) ?? []).filter(({ subject }) => subject === fault);
    const open = same.find(isOpen);
    if (open) await refreshDetail(writer, open, site.next.finding);
    else
      raised.push({
        ...alertOf(site, fault, unanswered),
        flapping: same.length + 1 >= FLAPPING.times,
      });
  }
  await raiseAlerts(writer, raised);

  const ended = believed.flatMap(({ target, next }) =>
    (recent.get(idOf(target)) ?? []).filter((alert) => hasEnded(alert, next, rules)),
  );
  // A forgotten site, or a recorder that is back, no longer has a row to say so.
  const vanished = [...recent].flatMap(([id, alerts]) =>
    rules.byWorker && !observed.has(id) ? alerts : [],
  );
  await resolveAlerts(writer, [...ended, ...vanished].filter(isOpen));
}

/** The ids of those health alerts that a mute covers now, by any route to their site. */
export async function mutedAlerts(
  read: Reader,
  alerts: AlertRow[],
  targetOf: (alert: AlertRow) => Target | undefined,
  mutesOf: (target: Target) => Mute[],
): Promise<Set<string>> {
  const candidates = alerts.flatMap((alert) => {
    const target = HEALTH_KINDS.includes(alert.kind) ? targetOf(alert) : undefined;
    const mutes = target ? mutesOf(target) : [];
    return target && mutes.length > 0 ? { alert, target, mutes } : [];
  });
  const stored = await rowsByPlace(
    candidates.map(({ target }) => target),
    (ids) => read.selectFrom('site_health').selectAll().where('controller_id', 'in', ids).execute(),
  );
  const muted = candidates.filter(({ alert, mutes }) => {
    const [row] = stored.get(idOfKey(alert)) ?? [];
    const finding = row && (JSON.parse(row.finding) as HealthFinding);
    if (mutes.some(({ device }) => device === '')) return true;
    return faultOf(finding) === alert.subject && audibleFault(finding, mutes) !== alert.subject;
  });
  return new Set(muted.map(({ alert }) => alert.id));
}

/** Whether the latest check of every watched site failed to reach it. */
export async function nothingAnswers(read: Reader): Promise<boolean> {
  const answering = await read
    .selectFrom('site_health')
    .select('site')
    .where('stale_at', '>', Date.now())
    .where('failures', '=', 0)
    .where('finding', 'not like', '%"reason":"unreachable"%')
    .where('finding', 'not like', '%"reason":"not_listed"%')
    .limit(1)
    .executeTakeFirst();
  return answering === undefined;
}

const isOpen = ({ resolved_at }: AlertRow) => resolved_at === null;

function faultOf(finding: HealthFinding | undefined): string | undefined {
  if (finding?.health === 'down') return 'down';
  return finding?.health === 'degraded' ? (finding.reason ?? undefined) : undefined;
}

function audibleFault(finding: HealthFinding | undefined, mutes: Mute[]): string | undefined {
  const devices = new Set(mutes.map(({ device }) => device));
  if (!finding || devices.has('')) return undefined;
  const health = healthExcusing(finding, devices);
  if (health === finding.health) return faultOf(finding);
  return health === 'ok' ? undefined : 'device_offline';
}

function hasEnded(alert: AlertRow, { finding, watched_since }: Snapshot, rules: HealthAlertRules) {
  // A site that reports an odd device is up, but one that could not be read may not be.
  if (finding.health === 'unknown' && finding.reason !== 'device_state_unknown') return false;
  const fault = faultOf(finding);
  if (fault !== undefined && FAULTS.indexOf(fault) <= FAULTS.indexOf(alert.subject)) return false;
  const steadyMs = rules.now - (watched_since ?? rules.now);
  return !alert.flapping || steadyMs >= FLAPPING.steadyFor * rules.intervalMs;
}

function alertOf({ target, next }: CheckedSite, fault: string, unanswered: boolean): NewAlert {
  const kind = fault === 'down' ? 'down' : 'degraded';
  return {
    kind,
    subject: fault,
    place: keyOf(target),
    summary: kind,
    detail: next.finding.detail,
    since: next.since,
    command: unanswered
      ? `unifi doctor ${target.controller.name}`
      : `${commandAt('fleet health', target)} --fresh`,
  };
}

/** Reminders and `alert list` say which devices are offline now. */
async function refreshDetail(writer: Writer, alert: AlertRow, finding: HealthFinding) {
  const detail = finding.detail && alertText(finding.detail);
  if (detail === alert.detail) return;
  await writer.updateTable('alerts').set({ detail }).where('id', '=', alert.id).execute();
}

function readRecentAlerts(read: Reader, targets: Target[], { now, intervalMs }: HealthAlertRules) {
  const since = Math.round(now - FLAPPING.window * intervalMs);
  return rowsByPlace(targets, (ids) =>
    read
      .selectFrom('alerts')
      .selectAll()
      .where('controller_id', 'in', ids)
      .where('kind', 'in', HEALTH_KINDS)
      .where((alert) => alert('resolved_at', 'is', null).or('resolved_at', '>', since))
      .execute(),
  );
}
