// The scheduled backup and security review. Each is the ordinary tool, and its faults become alerts.
import { hash } from 'node:crypto';
import type { AlertKind } from '../../fleet/alerts/kinds.ts';
import {
  commandAt,
  type NewAlert,
  openKeyOf,
  raiseAlerts,
  resolveAlerts,
} from '../../fleet/alerts/raise.ts';
import { type Target, targetOfConsole, targetOfSite, titleOf } from '../../fleet/model.ts';
import { idOf, idOfKey, keyOf } from '../../fleet/place-key.ts';
import { type PlaceFields, placeTitle } from '../../fleet/place-title.ts';
import type { FailureRow } from '../../fleet/sweep.ts';
import { callTool } from '../../pipeline/index.ts';
import { SCHEDULED_BACKUP_DIR, SCHEDULED_BACKUP_KEEP } from '../../platform/settings/alerts.ts';
import type { AlertRow } from '../../platform/store/tables/alerts.ts';
import { counted } from '../../util/counted.ts';
import { toUnifiError } from '../../util/errors.ts';
import { type JsonObject, withoutBlanks } from '../../util/values.ts';
import { EVERY_CHECK, type Findings } from '../findings/result.ts';
import type { WorkerDeps } from './deps.ts';

const BACKUP_FAULT = {
  kind: 'backup_failed',
  subject: 'backup',
  summary: 'backup failed',
} as const;

export async function backUpFleet(deps: WorkerDeps, signal: AbortSignal): Promise<void> {
  const { settings } = deps.runtime;
  const dir = settings.get(SCHEDULED_BACKUP_DIR);
  const input = withoutBlanks({ dir, keep: settings.get(SCHEDULED_BACKUP_KEEP), confirm: true });
  let errors: FailureRow[];
  try {
    const result = await call(deps, 'fleet_backup', input, signal);
    if (result.dry_run) throw new Error('This worker only previews changes.');
    errors = result.errors as FailureRow[];
    deps.log('info', `Saved ${counted(Number(result.count), 'backup')}.`);
  } catch (thrown) {
    signal.throwIfAborted();
    const { message, details } = toUnifiError(thrown);
    deps.log('error', `The scheduled backup failed. ${message}`);
    if (!Array.isArray(details?.errors)) {
      const alert = {
        ...BACKUP_FAULT,
        detail: message,
        command: 'unifi audit search --result error',
      };
      await replaceAlerts(deps, 'backup_failed', [alert], () => true);
      return;
    }
    errors = details.errors as FailureRow[];
  }
  signal.throwIfAborted();
  const targetOf = await placesByTitle(deps);
  const alerts = errors.map((row) => {
    const target = targetOf(row);
    const command = `unifi doctor ${row.controller}`;
    return { ...BACKUP_FAULT, place: target && keyOf(target), detail: row.message, command };
  });
  await replaceAlerts(deps, 'backup_failed', alerts, () => false);
}

export async function reviewSecurity(deps: WorkerDeps, signal: AbortSignal): Promise<void> {
  const { data, unchecked } = (await call(
    deps,
    'security_review',
    {},
    signal,
  )) as unknown as Findings;
  signal.throwIfAborted();
  const targetOf = await placesByTitle(deps);
  const alerts = data
    .filter(({ severity }) => severity === 'high')
    .map((row): NewAlert => {
      const target = targetOf(row);
      return {
        kind: 'security_finding',
        subject: `finding/${row.check}/${hash('sha256', row.subject)}`,
        place: target && keyOf(target),
        summary: `high security finding (${row.check})`,
        detail: `${row.subject}: ${row.detail}`,
        command: target ? commandAt('security review', target) : 'unifi security review',
      };
    });
  // A finding that could not be checked has not been mended.
  const gaps = new Set(
    unchecked.flatMap((row) => {
      const target = targetOf(row);
      return target ? `${row.check}\n${idOf(target)}` : [];
    }),
  );
  const wasUnchecked = (alert: AlertRow) =>
    [alert, { ...alert, site: '' }, { ...alert, console_id: '', site: '' }].some((place) =>
      [alert.subject.split('/')[1], EVERY_CHECK].some((id) => gaps.has(`${id}\n${idOfKey(place)}`)),
    );
  await replaceAlerts(deps, 'security_finding', alerts, wasUnchecked);
  deps.log('info', `The security review has ${counted(alerts.length, 'high finding')}.`);
}

async function call(deps: WorkerDeps, tool: string, input: JsonObject, signal: AbortSignal) {
  return (await callTool(deps.runtime, deps.caller, { tool, arguments: input, signal })).result;
}

/** Makes these the open alerts of their kind, beside those that `keeps` picks. */
function replaceAlerts(
  { heartbeat: { store } }: WorkerDeps,
  kind: AlertKind,
  alerts: NewAlert[],
  keeps: (alert: AlertRow) => boolean,
): Promise<void> {
  const current = new Set(alerts.map(openKeyOf));
  return store.write(async (writer) => {
    const open = await writer
      .selectFrom('alerts')
      .selectAll()
      .where('kind', '=', kind)
      .where('resolved_at', 'is', null)
      .execute();
    const ended = open.filter((alert) => !current.has(alert.open_key ?? '') && !keeps(alert));
    await resolveAlerts(writer, ended);
    await raiseAlerts(writer, alerts);
  });
}

/** A result names its places, and an alert needs their ids. */
async function placesByTitle({ jobs }: WorkerDeps) {
  jobs.invalidateSnapshot();
  const targets = (await jobs.controllers()).flatMap((controller): Target[] => {
    const consoles = [...controller.consoles.values()];
    const sites = consoles.flatMap((console) => [...console.sites.values()]);
    // A local controller and its console have one title, which goes to the controller.
    return [...sites.map(targetOfSite), ...consoles.map(targetOfConsole), { controller }];
  });
  const byTitle = new Map(targets.map((target) => [titleOf(target), target]));
  return (row: PlaceFields) => byTitle.get(placeTitle(row));
}
