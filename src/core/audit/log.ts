import { withoutTokens } from '../auth/token-text.ts';
import type { Service } from '../platform/runtime.ts';
import { AUDIT_CHAIN_KEY } from '../platform/settings/audit.ts';
import { storeService } from '../platform/store/service.ts';
import type { Writer } from '../platform/store/store.ts';
import { UnifiError } from '../util/errors.ts';
import type { AuditEvent } from './event.ts';
import { type ChainKey, claimedHash, openLine, sealLine } from './line.ts';
import { ADOPT_TOOL, GENESIS, recordOf } from './record.ts';

/** Runs in the record's transaction. If it returns false, the record is not written. */
export type AlsoWrite = (writer: Writer) => Promise<boolean>;

export interface AuditLog {
  /** Resolves once the record is durable. */
  append(event: AuditEvent, also?: AlsoWrite): Promise<boolean>;
}

export const auditService: Service<AuditLog> = {
  async open(runtime) {
    const store = await runtime.use(storeService);
    const key = runtime.settings.get(AUDIT_CHAIN_KEY);
    return {
      append: (event, also) =>
        store.write(async (writer) => {
          if (also && !(await also(writer))) return false;
          await append(writer, event, key, runtime.warn);
          return true;
        }),
    };
  },
};

async function append(
  writer: Writer,
  event: AuditEvent,
  key: ChainKey,
  warn: (message: string) => void,
): Promise<void> {
  const last = await writer
    .selectFrom('audit')
    .select(['seq', 'record'])
    .orderBy('seq', 'desc')
    .limit(1)
    .executeTakeFirst();

  // A damaged last record does not block appending. Verification keeps reporting it.
  const previous = last && openLine(last.record, key);
  const adopting = event.operation === ADOPT_TOOL && event.result === 'attempt';
  if (previous && !previous.own && !adopting) {
    if (previous.signed) throw otherKey(key);
    warn('The audit records so far are unsigned. Check them, then run `unifi audit adopt`.');
  }

  const now = new Date();
  const seq = (last?.seq ?? 0) + 1;
  const prev_hash = last ? claimedHash(last.record) : GENESIS;
  const json = JSON.stringify(recordOf(event, { seq, prev_hash, timestamp: now.toISOString() }));
  const record = sealLine(withoutTokens(json), key);
  await writer
    .insertInto('audit')
    .values({ seq, time: now.getTime(), call_id: event.callId, result: event.result, record })
    .execute();
}

/** Appending without the chain's key is refused, since those records would look forged for ever. */
function otherKey(key: ChainKey): UnifiError {
  const { name } = AUDIT_CHAIN_KEY;
  const state = key === undefined ? 'is not set' : 'holds a different one';
  return new UnifiError('audit_unavailable', `It is signed with a key, and ${name} ${state}.`, {
    hint: `Set ${name} to the log's key. If that is lost or being replaced, run \`unifi audit adopt\`.`,
  });
}
