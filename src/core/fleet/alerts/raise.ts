// Raises and resolves alerts inside the caller's transaction, so that a change of state and its
// alert are stored together or not at all. A worker routes and delivers them (`features/alerts`).
import { randomUUID } from 'node:crypto';
import type { Writer } from '../../platform/store/store.ts';
import type { AlertRow } from '../../platform/store/tables/alerts.ts';
import type { PlaceKey } from '../../platform/store/tables/history.ts';
import { batches } from '../../util/lists.ts';
import { redact } from '../../util/redact.ts';
import { singleLine, truncate } from '../../util/untrusted-text.ts';
import { isDirect, placeOf, type Target } from '../model.ts';
import { idOfKey } from '../place-key.ts';
import { type AlertKind, specOfKind } from './kinds.ts';

const LONGEST_TEXT = 500;
const PLAIN = /^\w[\w .:-]{0,99}$/;
const NO_PLACE: PlaceKey = { controller_id: '', console_id: '', site: '' };

/** Its text reaches everyone who may see its place, so it must name no other place. */
export interface NewAlert {
  kind: AlertKind;
  /** Names the fault, as in `rollout/ID`. While it is open at a place, raising it again does nothing. */
  subject: string;
  /** Without one, it is hidden from every channel and caller that is limited by label. */
  place?: PlaceKey | null | undefined;
  /** A few words, shown after the place's name. */
  summary: string;
  detail?: string | null | undefined;
  /** The command to run next. */
  command: string;
  /** When the fault began, if earlier than now. */
  since?: number | undefined;
  /** When it is resolved, unless something resolves it sooner. */
  expiresAt?: number;
  flapping?: boolean;
}

export async function raiseAlerts(writer: Writer, alerts: NewAlert[]): Promise<void> {
  for (const batch of batches(alerts.map(rowOf))) {
    const raised = await writer
      .insertInto('alerts')
      .values(batch)
      .onConflict((conflict) => conflict.column('open_key').doNothing())
      .returning(['id', 'kind'])
      .execute();
    await queueAlerts(writer, 'raised', raised);
  }
}

/** Resolves a subject's open alerts at every place, or at one. */
export async function resolveSubject(writer: Writer, subject: string, place?: PlaceKey) {
  const open = await writer
    .selectFrom('alerts')
    .select('id')
    .where((alert) => alert.and({ subject, ...place }))
    .where('resolved_at', 'is', null)
    .execute();
  await resolveAlerts(writer, open);
}

export async function resolveAlerts(writer: Writer, alerts: { id: string }[]): Promise<void> {
  for (const ids of batches(alerts.map(({ id }) => id))) {
    const resolved = await writer
      .updateTable('alerts')
      .set({ open_key: null, resolved_at: Date.now() })
      .where('id', 'in', ids)
      .where('resolved_at', 'is', null)
      .returning(['id', 'kind'])
      .execute();
    await queueAlerts(writer, 'resolved', resolved);
  }
}

export async function queueAlerts(
  writer: Writer,
  event: 'raised' | 'resolved',
  alerts: Pick<AlertRow, 'id' | 'kind'>[],
): Promise<void> {
  const queued_at = Date.now();
  const rows = alerts.map(({ id, kind }) => ({ id: randomUUID(), alert_id: id, kind }));
  for (const batch of batches(rows.map((row) => ({ ...row, event, queued_at })))) {
    await writer.insertInto('alert_queue').values(batch).execute();
  }
}

/** A command aimed at a place, which is safe to paste into a shell. */
export function commandAt(command: string, target: Target): string {
  const { controller, console, site } = target;
  const names = placeOf(target);
  // Strangers choose names and ids. If both are odd, the command only covers more.
  const flag = (option: string, name: string | null | undefined, id: string) => {
    const value = [names.qualified_name ? null : name, id].find((one) => PLAIN.test(one ?? ''));
    return value && `--${option} ${value.includes(' ') ? `"${value}"` : value}`;
  };
  const flags = [
    `--controller ${controller.name}`,
    console && !isDirect(console) && flag('console', names.console, console.id),
    site && site.console.sites.size > 1 && flag('site', names.site, site.shortName),
  ];
  return ['unifi', command, ...flags.filter(Boolean)].join(' ');
}

/** A subject whose particulars may differ by the route to its site, or change while it is open. */
export const subjectWith = (name: string, particulars: string[]) =>
  `${name}\t${particulars.join(' ')}`;

export function splitSubject(subject: string): { name: string; particulars: string[] } {
  const [name = '', particulars = name] = subject.split('\t');
  return { name, particulars: particulars.split(' ') };
}

export const openKeyOf = ({ subject, place }: NewAlert) =>
  `${subject}\n${idOfKey(place ?? NO_PLACE)}`;

export const alertText = (text: string) => truncate(singleLine(redact(text)), LONGEST_TEXT);

function rowOf(alert: NewAlert): AlertRow {
  const { kind, subject, summary, detail, command } = alert;
  const now = Date.now();
  const { controller_id, console_id, site } = alert.place ?? NO_PLACE;
  const place = { controller_id, console_id, site };
  const { momentary } = specOfKind(kind);
  return {
    id: randomUUID(),
    kind,
    subject,
    ...place,
    open_key: momentary ? null : openKeyOf(alert),
    summary: alertText(summary),
    detail: detail ? alertText(detail) : null,
    command,
    flapping: Number(alert.flapping ?? false),
    since: alert.since ?? now,
    raised_at: now,
    expires_at: alert.expiresAt ?? null,
    resolved_at: momentary ? now : null,
  };
}
