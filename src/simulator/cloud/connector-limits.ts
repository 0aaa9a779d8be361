// The limits that the vendor sets on the connector.
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { json, type Reply } from '../server/messages.ts';
import type { Faults } from '../state/faults.ts';

const VENDOR_LIMITS = { requestsPerMinute: 100, seconds: 25, replyBytes: 10_000_000 };
const MINUTE_MS = 60_000;

export class ConnectorLimits {
  /** When each console's requests of the last minute came. */
  readonly #arrivals = new Map<string, number[]>();

  /** Counts a request, and gives the faults that the limits make of it. */
  admit(console: string, faults: Faults): Faults {
    const { requestsPerMinute, seconds } = { ...VENDOR_LIMITS, ...faults.connectorLimits };
    const now = Date.now();
    const recent = this.#arrivals.get(console)?.filter((time) => time > now - MINUTE_MS) ?? [];
    const oldest = recent.at(-requestsPerMinute);
    if (oldest !== undefined) return { retryAfter: Math.floor((oldest + MINUTE_MS - now) / 1000) };
    this.#arrivals.set(console, [...recent, now]);
    const tooSlow = faults.hang === true || (faults.latencyMs ?? 0) > seconds * 1000;
    return tooSlow ? { latencyMs: seconds * 1000, offline: true } : faults;
  }
}

/** The reply, or the connector's failure to relay one so large. */
export async function relayed(reply: Reply, { connectorLimits }: Faults): Promise<Reply> {
  const { replyBytes } = { ...VENDOR_LIMITS, ...connectorLimits };
  const bytes = reply.stream && (await buffer(Readable.from(reply.stream)));
  const size = bytes?.length ?? Buffer.byteLength(JSON.stringify(reply.body ?? ''));
  if (size <= replyBytes) return bytes ? { ...reply, stream: [bytes] } : reply;
  const message = 'failed to proxy request';
  return json({ code: 'server_error', httpStatusCode: 500, message }, 500);
}
