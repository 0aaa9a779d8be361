// One POST for each batch: events for Splunk's HTTP Event Collector, or else JSON lines.
import { STATUS_CODES } from 'node:http';
import { parseLine } from '../../../audit/line.ts';
import type { AuditRow } from '../../../audit/stored.ts';
import type { Reply } from '../../../platform/http/exchange.ts';
import { exchangeOnce } from '../../../platform/http/request-once.ts';
import { retryAfterSeconds } from '../../../platform/http/retry.ts';
import { routeTo } from '../../../platform/http/route.ts';
import { UnifiError } from '../../../util/errors.ts';
import { type BatchOptions, endpointOf } from './collector.ts';

/** Resolves once the collector has accepted every record. A redirect is a failure. */
export async function sendHttp(rows: AuditRow[], options: BatchOptions): Promise<void> {
  const { name, config, signal, timeoutSeconds } = options;
  const isSplunk = config.type === 'splunk';
  const { pathname, search } = new URL(config.url);
  const request = {
    method: 'POST',
    path: pathname + search,
    headers: {
      'content-type': isSplunk ? 'application/json' : 'application/x-ndjson',
      ...(config.token && { authorization: `${isSplunk ? 'Splunk' : 'Bearer'} ${config.token}` }),
    },
    body: rows.map((row) => `${isSplunk ? splunkEvent(row) : row.record}\n`).join(''),
  };
  const endpoint = endpointOf(options);
  const route = routeTo(endpoint, options);
  const reply = await exchangeOnce(endpoint, route, request, { signal, timeoutSeconds });
  if (reply.status >= 300) throw refusal(name, reply);
  // Splunk's web interface, on another port, also answers 200.
  if (isSplunk && parseLine<{ code: unknown }>(reply.text)?.code !== 0) {
    throw new UnifiError(
      'bad_response',
      `${name}: the reply is not that of an HTTP Event Collector.`,
    );
  }
}

/** The record keeps its bytes. A damaged one goes as text, or Splunk would refuse its batch for ever. */
function splunkEvent({ time, record }: AuditRow): string {
  const event = parseLine(record) ? record : JSON.stringify(record || ' ');
  return `{"time":${time / 1000},"source":"unifi","sourcetype":"unifi:audit","event":${event}}`;
}

/** The reply's body is left out, since it may repeat the token. */
function refusal(name: string, reply: Reply): UnifiError {
  const { status } = reply;
  const answer = `${status} ${STATUS_CODES[status] ?? ''}`.trim();
  return new UnifiError('api_error', `${name}: the collector answered ${answer}.`, {
    status,
    details: { retry_after_seconds: retryAfterSeconds(reply) },
  });
}
