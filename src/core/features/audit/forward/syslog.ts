// RFC 5424 messages, framed by octet counting (RFC 6587 over TCP, RFC 5425 over TLS).
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { hostname } from 'node:os';
import { finished } from 'node:stream/promises';
import type { AuditRow } from '../../../audit/stored.ts';
import { connectFailure, routeTo, timedOut } from '../../../platform/http/route.ts';
import { openTrusted } from '../../../platform/http/trust.ts';
import { sleep } from '../../../platform/http/waiting.ts';
import { UnifiError } from '../../../util/errors.ts';
import { timerMs } from '../../../util/values.ts';
import { type BatchOptions, endpointOf } from './collector.ts';

const LOG_AUDIT_FACILITY = 13;
const SEVERITY = { warning: 4, info: 6 };
/** How long a collector gets to hang up first, on top of the time that connecting took. */
const HANG_UP_WAIT_MS = 100;

/** Resolves once the collector has read every record. */
export async function sendSyslog(rows: AuditRow[], options: BatchOptions): Promise<void> {
  const { name, timeoutSeconds } = options;
  const endpoint = endpointOf(options);
  const route = routeTo(endpoint, options);
  const timeout = AbortSignal.timeout(timerMs(timeoutSeconds));
  const signal = AbortSignal.any([options.signal, timeout]);
  const host = hostname().replace(/[^!-~]/g, '_') || '-';
  const startedAt = performance.now();
  let socket: Socket | undefined;
  try {
    socket = await openTrusted(endpoint, route, signal);
    const waitMs = HANG_UP_WAIT_MS + performance.now() - startedAt;
    await writeAndClose(socket, rows.map((row) => frameOf(row, host)).join(''), waitMs, signal);
  } catch (error) {
    options.signal.throwIfAborted();
    if (timeout.aborted) throw timedOut(route, timeoutSeconds, name);
    if (!socket) throw connectFailure(error, route, name);
    const message = `${name}: ${route.description} closed the connection before it had read the records.`;
    throw new UnifiError('unreachable', message, { cause: error });
  } finally {
    socket?.destroy();
  }
}

function frameOf({ time, result, record }: AuditRow, host: string): string {
  const severity = result === 'denied' || result === 'error' ? SEVERITY.warning : SEVERITY.info;
  const priority = LOG_AUDIT_FACILITY * 8 + severity;
  const message = `<${priority}>1 ${new Date(time).toISOString()} ${host} unifi - audit - ${record}`;
  return `${Buffer.byteLength(message)} ${message}`;
}

/**
 * Syslog has no acknowledgement, so the collector's close stands in for one: it closes cleanly after
 * our close only if it has read all that came before. One that closes first, as a load balancer with
 * no back end does, has proved nothing.
 */
async function writeAndClose(socket: Socket, text: string, waitMs: number, signal: AbortSignal) {
  const closedFirst = once(socket.resume(), 'end', { signal }).then(() => {
    throw new Error('The collector closed first.');
  });
  const written = new Promise((resolve) => socket.write(text, resolve));
  await Promise.race([closedFirst, written.then(() => sleep(waitMs, signal))]);
  await finished(socket.end(), { signal });
}
