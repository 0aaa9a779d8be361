// What one channel has been told, and the messages that bring it up to date. It reads no store.
import { randomUUID } from 'node:crypto';
import { specOfKind } from '../../fleet/alerts/kinds.ts';
import { splitSubject } from '../../fleet/alerts/raise.ts';
import { carries } from '../../fleet/labels.ts';
import type { AlertRow } from '../../platform/store/tables/alerts.ts';
import type { PlaceKey } from '../../platform/store/tables/history.ts';
import { groupBy } from '../../util/lists.ts';
import type { Labels } from '../../util/values.ts';
import type { AlertChannel } from './channels/stored.ts';
import type { ShownAlert } from './message.ts';
import type { WaitingMessage } from './outbox.ts';
import type { AlertPlaces } from './places.ts';
import { composeMessage, type MessageDraft } from './wording.ts';

/** An open alert that the channel knows of. */
export interface Notice {
  incident_id: string;
  notified_at: number;
  kind: string;
  /** Equal for the same fault, even by another route to the site. */
  identity: string;
  /** Its incident began while no controller answered, and none of its alerts has ended. */
  cutOff: boolean;
  shown: ShownAlert;
  /** The alert's place, and the channel's labels when it was told. */
  told?: { place: PlaceKey; labels: Labels };
}

export class Briefing {
  readonly channel: AlertChannel;
  readonly messages: WaitingMessage[] = [];
  /** By alert id. A notice that changes is replaced, so that the router sees what to save. */
  readonly notices: Map<string, Notice>;
  readonly #places: AlertPlaces;

  constructor(channel: AlertChannel, notices: Map<string, Notice>, places: AlertPlaces) {
    this.channel = channel;
    this.notices = new Map(notices);
    this.#places = places;
  }

  /** Opens one incident for these alerts of one kind, less those that the channel knows already. */
  announce(kind: string, alerts: AlertRow[], cutOff: boolean): void {
    const { momentary } = specOfKind(kind);
    const { labels } = this.channel;
    // News must not be hidden in an incident that the channel no longer hears of.
    const known = [...this.notices.values()].filter(
      ({ told }) => !told || this.#places.isWithin(told.place, labels),
    );
    const incidents = new Map(known.map((notice) => [notice.identity, notice.incident_id]));
    // While our own connection is lost, a controller that is slow to time out is no news.
    const outage = cutOff ? known.find((notice) => notice.cutOff)?.incident_id : undefined;
    const opened = randomUUID();
    const news: ShownAlert[] = [];
    for (const alert of alerts.filter((one) => this.#wants(one) && !this.notices.has(one.id))) {
      const what = momentary ? [alert.summary, alert.detail] : [splitSubject(alert.subject).name];
      const identity = [...what, this.#places.identityOf(alert)].join('\n');
      const shown = this.#places.show(alert);
      const incident_id = incidents.get(identity) ?? outage ?? opened;
      if (incident_id === opened && !incidents.has(identity)) news.push(shown);
      incidents.set(identity, incident_id);
      if (momentary) continue;
      const { controller_id, console_id, site } = alert;
      const told = { place: { controller_id, console_id, site }, labels };
      const notified_at = Date.now();
      this.notices.set(alert.id, { incident_id, notified_at, kind, identity, cutOff, shown, told });
    }
    if (news.length === 0) return;
    const draft: MessageDraft = {
      incident_id: opened,
      status: 'firing',
      kind,
      alerts: news,
      open: [...this.#openIn(opened).values()],
      // It is a fact about other customers.
      cutOff: cutOff && Object.keys(labels).length === 0,
    };
    this.#write(draft, labels);
  }

  /** One recovery for each incident. A fault that another alert still reports has not ended. */
  resolve(alerts: AlertRow[]): void {
    const ended = alerts.flatMap(({ id, resolved_at }) => {
      const notice = this.notices.get(id);
      this.notices.delete(id);
      const resolved = { resolved_at: new Date(resolved_at ?? Date.now()).toISOString() };
      return notice ? { ...notice, shown: { ...notice.shown, ...resolved } } : [];
    });
    for (const [incident, notices] of groupBy(ended, (notice) => notice.incident_id)) {
      this.#endCutOff(incident);
      const open = this.#openIn(incident);
      const recovered = notices.filter(({ identity }) => !open.has(identity));
      this.#followUp('resolved', incident, recovered);
    }
  }

  /** Repeats each incident that is due. `audible` has the open alerts that are not muted. */
  remind(audible: Map<string, AlertRow>): void {
    const now = Date.now();
    const cutoff = now - (this.channel.repeat_ms ?? Infinity);
    for (const [incident, notices] of groupBy(this.notices.values(), (one) => one.incident_id)) {
      if (notices.every(({ notified_at }) => notified_at > cutoff)) continue;
      const current = notices.flatMap((notice) => {
        this.notices.set(notice.shown.id, { ...notice, notified_at: now });
        const alert = audible.get(notice.shown.id);
        return alert && this.#wants(alert) ? { ...notice, shown: this.#places.show(alert) } : [];
      });
      // A channel that is away would otherwise come back to a pile of reminders.
      if (this.channel.failures === 0) this.#followUp('reminder', incident, current);
    }
  }

  #followUp(status: 'resolved' | 'reminder', incident_id: string, notices: Notice[]): void {
    const kind = notices[0]?.kind;
    if (kind === undefined) return;
    const alerts = [...new Map(notices.map(({ identity, shown }) => [identity, shown])).values()];
    const open = [...this.#openIn(incident_id).values()];
    const { labels } = this.channel;
    const wereWithin = notices.every(({ told }) => carries(told?.labels ?? {}, labels));
    this.#write({ incident_id, status, kind, alerts, open }, wereWithin ? labels : {});
  }

  /** What lies outside the channel's labels is taken out at delivery, by `withinLabels`. */
  #write(draft: MessageDraft, labels: Labels): void {
    const idsOf = (alerts: ShownAlert[]) => alerts.map(({ id }) => id);
    const covers = { alerts: idsOf(draft.alerts), open: idsOf(draft.open), labels };
    this.messages.push({ ...composeMessage(draft), covers });
  }

  /** Something answers again, so the next loss of every controller is a new incident. */
  #endCutOff(incident: string): void {
    for (const [id, notice] of this.notices) {
      if (notice.cutOff && notice.incident_id === incident)
        this.notices.set(id, { ...notice, cutOff: false });
    }
  }

  /** By identity. */
  #openIn(incident: string): Map<string, ShownAlert> {
    const open = [...this.notices.values()].filter(({ incident_id }) => incident_id === incident);
    return new Map(open.map(({ identity, shown }) => [identity, shown]));
  }

  #wants(alert: AlertRow): boolean {
    const { kinds, labels, created_at } = this.channel;
    const endedBeforeItsTime = alert.resolved_at !== null && alert.resolved_at < created_at;
    return (
      !endedBeforeItsTime &&
      (kinds?.includes(alert.kind) ?? !specOfKind(alert.kind).onRequest) &&
      this.#places.isWithin(alert, labels)
    );
  }
}
