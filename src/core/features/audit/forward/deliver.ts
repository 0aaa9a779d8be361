// Sends a collector the records after its cursor. The cursor moves only once a batch has arrived,
// so a crash repeats records and never skips one.
import { randomUUID } from 'node:crypto';
import { type AuditRow, PAGE } from '../../../audit/stored.ts';
import type { Runtime } from '../../../platform/runtime.ts';
import { REQUEST_TIMEOUT } from '../../../platform/settings/http.ts';
import { releaseLease, takeLease } from '../../../platform/store/leases.ts';
import { storeService } from '../../../platform/store/service.ts';
import type { Reader, Store } from '../../../platform/store/store.ts';
import { vaultService } from '../../../platform/store/vault.ts';
import { messageOf, UnifiError } from '../../../util/errors.ts';
import { timerMs } from '../../../util/values.ts';
import { type CollectorConfig, type CollectorRow, purposeOf } from './collector.ts';
import { sendHttp } from './http.ts';
import { sendSyslog } from './syslog.ts';

/** Half of what nginx and Splunk Cloud accept in one request by default. */
const BATCH_BYTES = 512 * 1024;
/** The lease outlasts a batch's timeout by this much, to cover saving the cursor. */
const LEASE_MARGIN_MS = 5000;
const RETRY_MS = { first: 1000, longest: 60_000, longestAsked: 3_600_000 };

export interface ForwardingRound {
  sent: number;
  /** Another process holds the collector's lease. */
  busy: boolean;
  error: string | null;
}

/** Sends up to record `lastSeq`, and stops at the first failure. Only the store's errors reject. */
export async function forwardTo(
  runtime: Runtime,
  id: string,
  lastSeq: number,
  signal: AbortSignal,
): Promise<ForwardingRound> {
  const store = await runtime.use(storeService);
  const [lease, holder] = [`audit-forward/${id}`, randomUUID()];
  const leaseMs = timerMs(runtime.settings.get(REQUEST_TIMEOUT)) + LEASE_MARGIN_MS;
  const current = store.read.selectFrom('audit_collectors').selectAll().where('id', '=', id);
  let sent = 0;
  try {
    while (await takeLease(store, lease, holder, leaseMs)) {
      const collector = await current.executeTakeFirst();
      const batch = collector ? await nextBatch(store.read, collector.forwarded_seq, lastSeq) : [];
      const last = batch.at(-1);
      if (!collector || !last) return { sent, busy: false, error: null };
      try {
        await send(runtime, collector, batch, signal);
      } catch (error) {
        signal.throwIfAborted();
        await saveFailure(store, collector, error);
        return { sent, busy: false, error: messageOf(error) };
      }
      await saveCursor(store, id, last.seq);
      sent += batch.length;
    }
    return { sent, busy: true, error: null };
  } finally {
    // If releasing fails, the lease expires by itself.
    await releaseLease(store, lease, holder).catch(() => undefined);
  }
}

async function nextBatch(read: Reader, cursor: number, lastSeq: number): Promise<AuditRow[]> {
  const rows = await read
    .selectFrom('audit')
    .selectAll()
    .where('seq', '>', cursor)
    .where('seq', '<=', lastSeq)
    .orderBy('seq')
    .limit(PAGE)
    .execute();
  let bytes = 0;
  return rows.filter(({ record }, index) => {
    bytes += Buffer.byteLength(record);
    return index === 0 || bytes <= BATCH_BYTES;
  });
}

async function send(
  runtime: Runtime,
  collector: CollectorRow,
  rows: AuditRow[],
  signal: AbortSignal,
) {
  const { settings, addressOverride } = runtime;
  const { id, name, sealed } = collector;
  const config = (await runtime.use(vaultService)).open(sealed, purposeOf(id)) as CollectorConfig;
  const timeoutSeconds = settings.get(REQUEST_TIMEOUT);
  const options = { name, config, settings, addressOverride, timeoutSeconds, signal };
  await (config.type === 'syslog' ? sendSyslog : sendHttp)(rows, options);
}

function saveCursor(store: Store, id: string, seq: number) {
  const working = { error: null, failing_since: null, retry_at: null };
  return store.writeUnlocked((writer) =>
    writer
      .updateTable('audit_collectors')
      .set({ forwarded_seq: seq, forwarded_at: Date.now(), ...working })
      .where('id', '=', id)
      // A process that stalled past its lease must not move the cursor back.
      .where('forwarded_seq', '<', seq)
      .execute(),
  );
}

/** Each wait is as long as the failure has lasted, so the waits double. */
function saveFailure(store: Store, collector: CollectorRow, error: unknown) {
  const now = Date.now();
  const failing_since = collector.failing_since ?? now;
  const backoffMs = Math.min(Math.max(now - failing_since, RETRY_MS.first), RETRY_MS.longest);
  const asked = error instanceof UnifiError ? error.details?.retry_after_seconds : undefined;
  const askedMs = Math.min(timerMs(Number(asked ?? 0)), RETRY_MS.longestAsked);
  return store.writeUnlocked((writer) =>
    writer
      .updateTable('audit_collectors')
      .set({ error: messageOf(error), failing_since, retry_at: now + Math.max(backoffMs, askedMs) })
      .where('id', '=', collector.id)
      .where('forwarded_seq', '=', collector.forwarded_seq)
      .execute(),
  );
}
