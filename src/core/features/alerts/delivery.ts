// Sends the outbox. Each channel is claimed, tried and backed off by itself, so a dead one delays
// no other. A message is deleted only once its service has taken it.
import { Fleet } from '../../fleet/fleet.ts';
import type { Log } from '../../platform/log.ts';
import type { Runtime } from '../../platform/runtime.ts';
import { StoreOutage } from '../../platform/store/outage.ts';
import type { Store } from '../../platform/store/store.ts';
import type { AlertChannelRow, AlertTables } from '../../platform/store/tables/alerts.ts';
import { messageOf } from '../../util/errors.ts';
import { groupBy } from '../../util/lists.ts';
import { HOUR_MS, MINUTE_MS } from '../../util/time.ts';
import { DeliveryFailure, RecipientsRefused } from './channels/channel-type.ts';
import { sendMessage, timeoutMsOf } from './channels/send.ts';
import { type AlertChannel, openAddress, parseChannel } from './channels/stored.ts';
import type { AlertMessage } from './message.ts';
import { type WaitingMessage, withinLabels } from './outbox.ts';
import { AlertPlaces } from './places.ts';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = MINUTE_MS;
const LONGEST_RETRY_AFTER_MS = 6 * HOUR_MS;
/** Time to record an attempt's outcome, before another worker may take the channel. */
const CLAIM_MARGIN_MS = 5000;
const LOOK_AHEAD = 500;
/** About an hour. A mailbox that stays full must not keep the recovery from the other recipients. */
const MOST_DEFERRALS = 60;

type OutboxRow = AlertTables['alert_outbox'];

export class Courier {
  readonly #runtime: Runtime;
  readonly #store: Store;
  readonly #log: Log;
  readonly #underWay = new Map<string, Promise<void>>();

  constructor(runtime: Runtime, store: Store, log: Log) {
    this.#runtime = runtime;
    this.#store = store;
    this.#log = log;
  }

  /** Starts one attempt for each channel that is due, and waits for none. */
  async dispatch(): Promise<void> {
    const due = await this.#store.read
      .selectFrom('alert_channels')
      .selectAll()
      .where('next_attempt_at', '<=', Date.now())
      .where('id', 'in', (query) => query.selectFrom('alert_outbox').select('channel_id'))
      .execute();
    for (const row of due.filter(({ id }) => !this.#underWay.has(id))) {
      const attempt = this.#attempt(parseChannel(row))
        .catch((error: unknown) => {
          if (error instanceof StoreOutage) return;
          this.#log('error', `Could not record a delivery to ${row.name}. ${messageOf(error)}`);
        })
        .finally(() => this.#underWay.delete(row.id));
      this.#underWay.set(row.id, attempt);
    }
  }

  /** Waits for the attempts under way. Cutting one short could send its message twice. */
  async finish(): Promise<void> {
    await Promise.all(this.#underWay.values());
  }

  async #attempt(channel: AlertChannel): Promise<void> {
    const claim = Date.now() + timeoutMsOf(channel.type) + CLAIM_MARGIN_MS;
    if (!(await this.#update(channel, channel.next_attempt_at, { next_attempt_at: claim }))) return;
    const next = await this.#nextMessage(channel);
    if (!next) {
      await this.#update(channel, claim, { next_attempt_at: Date.now() });
      return;
    }
    let refusal: RecipientsRefused | undefined;
    try {
      await this.#send(channel, JSON.parse(next.message) as WaitingMessage);
    } catch (error) {
      refusal = error instanceof RecipientsRefused ? error : undefined;
      if (!refusal || (!refusal.permanent && next.rejections < MOST_DEFERRALS)) {
        await this.#failed(channel, claim, next, error);
        return;
      }
    }
    await this.#store.writeUnlocked((writer) =>
      writer.deleteFrom('alert_outbox').where('id', '=', next.id).execute(),
    );
    const now = Date.now();
    await this.#update(channel, claim, {
      next_attempt_at: now,
      delivered_at: now,
      failures: 0,
      failing_since: refusal ? (channel.failing_since ?? now) : null,
      last_error: refusal?.message ?? null,
    });
    if (refusal && refusal.message !== channel.last_error) {
      this.#log('warn', `The alert channel ${channel.name} left someone out. ${refusal.message}`);
    } else if (!refusal && channel.failing_since !== null) {
      this.#log('info', `The alert channel ${channel.name} works again.`);
    }
  }

  async #send(channel: AlertChannel, { covers, served, ...whole }: WaitingMessage) {
    let message: AlertMessage | undefined = whole;
    if (Object.keys(channel.labels).length > 0) {
      const reading = { signal: new AbortController().signal, mayWrite: false };
      const places = new AlertPlaces(await Fleet.open(this.#runtime, {}, reading));
      message = await withinLabels(this.#store, places, channel, whole, covers);
    }
    if (!message) return;
    const address = await openAddress(this.#runtime, channel);
    await sendMessage(this.#runtime, channel.type, address, message, served);
  }

  async #failed(channel: AlertChannel, claim: number, waiting: OutboxRow, error: unknown) {
    const { retryAfterMs = 0, rejected = false } = error instanceof DeliveryFailure ? error : {};
    if (rejected) {
      const message =
        error instanceof RecipientsRefused
          ? JSON.stringify({
              ...(JSON.parse(waiting.message) as WaitingMessage),
              served: error.served,
            })
          : waiting.message;
      await this.#store.writeUnlocked((writer) =>
        writer
          .updateTable('alert_outbox')
          .set((row) => ({ message, rejections: row('rejections', '+', 1) }))
          .where('id', '=', waiting.id)
          .execute(),
      );
    }
    const now = Date.now();
    const backoff = Math.min(FIRST_RETRY_MS * 2 ** channel.failures, LONGEST_RETRY_MS);
    const waitMs = Math.max(backoff, Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS));
    await this.#update(channel, claim, {
      next_attempt_at: now + Math.ceil(waitMs),
      failures: channel.failures + 1,
      failing_since: channel.failing_since ?? now,
      last_error: messageOf(error),
    });
    if (channel.failures > 0) return;
    this.#log(
      'warn',
      `The alert channel ${channel.name} failed, and is retried. ${messageOf(error)}`,
    );
  }

  /** The oldest, except that a message which was rejected holds up only its own incident. */
  async #nextMessage({ id }: AlertChannel) {
    const outbox = this.#store.read.selectFrom('alert_outbox');
    const waiting = await outbox
      .select(['id', 'incident_id', 'rejections'])
      .where('channel_id', '=', id)
      .orderBy('position')
      .limit(LOOK_AHEAD)
      .execute();
    const [next] = [...groupBy(waiting, ({ incident_id }) => incident_id).values()]
      .flatMap((messages) => messages.slice(0, 1))
      .sort((one, other) => one.rejections - other.rejections);
    return next && outbox.selectAll().where('id', '=', next.id).executeTakeFirst();
  }

  /** Compare and set on `next_attempt_at`, so that only one worker holds a channel at a time. */
  async #update({ id }: AlertChannel, expected: number, fields: Partial<AlertChannelRow>) {
    const { numUpdatedRows } = await this.#store.writeUnlocked((writer) =>
      writer
        .updateTable('alert_channels')
        .set(fields)
        .where('id', '=', id)
        .where('next_attempt_at', '=', expected)
        .executeTakeFirstOrThrow(),
    );
    return numUpdatedRows === 1n;
  }
}
