// Keeps a site's alerts in step with its health, in the transaction that records a check. An alert
// covers the faults that one check found to be new, and ends with the last of them.
import {
  alertText,
  commandAt,
  type NewAlert,
  raiseAlerts,
  resolveAlerts,
  splitSubject,
  subjectWith,
} from '../../../fleet/alerts/raise.ts';
import type { Target } from '../../../fleet/model.ts';
import { idOf, idOfKey, keyOf, rowsByPlace } from '../../../fleet/place-key.ts';
import type { Reader, Writer } from '../../../platform/store/store.ts';
import type { AlertRow } from '../../../platform/store/tables/alerts.ts';
import { groupBy } from '../../../util/lists.ts';
import type { Snapshot } from './advance.ts';
import type { Observation } from './check.ts';
import { audibleFaults, faultsIn, offlineCount, wouldShow } from './faults.ts';
import type { HealthFinding } from './judge.ts';
import type { Mute } from './mutes.ts';

const HEALTH_KINDS = ['down', 'degraded'];

/** A fault that begins this often within the window is flapping. The periods are health intervals. */
const FLAPPING = { times: 3, window: 60, steadyFor: 15 };

/** Within this many intervals, a channel may not yet have been told that an alert has ended. */
const RECOVERY_WAIT = 2;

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
  const faulty = believed.filter(({ next }) => ['down', 'degraded'].includes(next.finding.health));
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
    const unanswered = observed.get(id)?.unanswered === true;
    // One failed request from a laptop is no reason to wake anybody.
    if (unanswered && !rules.byWorker) continue;
    const found = newAlerts(site, recent.get(id) ?? [], mutes.get(id) ?? [], rules);
    raised.push(...found.map((alert) => ({ ...alert, command: nextCommand(site, unanswered) })));
  }
  await raiseAlerts(writer, raised);

  const ended: AlertRow[] = [];
  for (const { target, next } of checked) {
    const alerts = recent.get(idOf(target)) ?? [];
    for (const alert of alerts.filter(isOpen)) {
      const now = followed(alert, next, knownFaults(alerts), rules);
      if (now) await saveChanges(writer, alert, now);
      else ended.push(alert);
    }
  }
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
    if (!finding) return false;
    const own = faultsOf(alert);
    const isAmong = (faults: string[]) => own.some((fault) => faults.includes(fault));
    return isAmong(faultsIn(finding, own)) && !isAmong(audibleFaults(finding, own, mutes));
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

const faultsOf = ({ subject }: AlertRow) => splitSubject(subject).particulars;

const knownFaults = (alerts: AlertRow[]) => alerts.filter(isOpen).flatMap(faultsOf);

/** Faults that are flapping get an alert of their own, since it is held open. */
function newAlerts(
  { target, next }: CheckedSite,
  recent: AlertRow[],
  mutes: Mute[],
  { now, intervalMs }: HealthAlertRules,
): Omit<NewAlert, 'command'>[] {
  const { finding } = next;
  const known = knownFaults(recent);
  const news = audibleFaults(finding, known, mutes).filter((fault) => !known.includes(fault));
  const past = recent.flatMap(faultsOf);
  const isFlapping = (fault: string) =>
    past.filter((one) => one === fault).length + 1 >= FLAPPING.times;
  const common = { place: keyOf(target), detail: finding.detail, since: next.since };
  if (news.includes('down')) {
    const flapping = isFlapping('down');
    return [{ ...common, kind: 'down', subject: 'down', summary: 'down', flapping }];
  }

  const isWorse = faultsIn(finding, known).some((fault) => known.includes(fault));
  // Every route to the site arrives at the same name, so that a channel is told once.
  const reason = finding.health === 'down' ? 'device_offline' : String(finding.reason);
  const name = isWorse ? [reason, finding.wan === 'down', offlineCount(finding)].join('/') : reason;
  const namesakes = recent.filter(
    ({ subject, resolved_at }) =>
      splitSubject(subject).name === name &&
      (resolved_at ?? now) > now - RECOVERY_WAIT * intervalMs,
  );
  return [...groupBy(news, isFlapping)].map(([flapping, faults]) => {
    const isTaken = namesakes.some((one) => faults.some((fault) => !faultsOf(one).includes(fault)));
    return {
      ...common,
      kind: 'degraded',
      subject: subjectWith(isTaken ? `${name}/${now}` : name, faults),
      summary: isWorse ? 'degraded further' : 'degraded',
      ...(isWorse && { since: now }),
      flapping,
    };
  });
}

function nextCommand({ target }: CheckedSite, unanswered: boolean): string {
  return unanswered
    ? `unifi doctor ${target.controller.name}`
    : `${commandAt('fleet health', target)} --fresh`;
}

/** An open alert as this check leaves it, or undefined if it has ended. */
function followed(
  alert: AlertRow,
  { finding, doubt }: Snapshot,
  known: string[],
  { now, intervalMs }: HealthAlertRules,
): AlertRow | undefined {
  if (doubt !== null) return { ...alert, expires_at: null };
  const present = faultsIn(finding, known);
  const own = faultsOf(alert);
  const left = own.filter((fault) => present.includes(fault) || !wouldShow(finding, fault));
  if (left.length === 0) {
    const expires_at = alert.expires_at ?? Math.round(now + FLAPPING.steadyFor * intervalMs);
    return alert.flapping && expires_at > now ? { ...alert, expires_at } : undefined;
  }
  // A fault that has ended is dropped, so that it is news if it comes back.
  const isFewer = left.length < own.length && !alert.flapping;
  const subject = isFewer ? subjectWith(splitSubject(alert.subject).name, left) : alert.subject;
  // Reminders and `alert list` say which devices are offline now.
  const isSeen = left.some((fault) => present.includes(fault));
  const detail = isSeen ? finding.detail && alertText(finding.detail) : alert.detail;
  return { ...alert, subject, detail, expires_at: null };
}

async function saveChanges(writer: Writer, before: AlertRow, after: AlertRow) {
  const { id, subject, detail, expires_at } = after;
  if (subject === before.subject && detail === before.detail && expires_at === before.expires_at)
    return;
  await writer
    .updateTable('alerts')
    .set({ subject, detail, expires_at })
    .where('id', '=', id)
    .execute();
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
      .orderBy('raised_at')
      .execute(),
  );
}
