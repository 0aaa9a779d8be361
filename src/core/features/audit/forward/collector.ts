// A collector is where the audit log is forwarded: a syslog server, Splunk, or any HTTP endpoint.
import { isLoopback } from '../../../platform/http/address.ts';
import type { Endpoint } from '../../../platform/http/endpoint.ts';
import type { RouteOptions } from '../../../platform/http/route.ts';
import type { Reader } from '../../../platform/store/store.ts';
import type { AuditTables } from '../../../platform/store/tables/audit.ts';
import { invalid } from '../../../util/errors.ts';

export const COLLECTOR_TYPES = ['syslog', 'splunk', 'http'] as const;

export type CollectorType = (typeof COLLECTOR_TYPES)[number];
export type CollectorRow = AuditTables['audit_collectors'];

/** Sealed whole, so that editing the database cannot send the token or the records elsewhere. */
export interface CollectorConfig {
  type: CollectorType;
  url: string;
  token: string | null;
  ca: string | null;
  fingerprint: string | null;
}

/** What sending one batch takes. */
export interface BatchOptions extends RouteOptions {
  name: string;
  config: CollectorConfig;
  timeoutSeconds: number;
  signal: AbortSignal;
}

export const purposeOf = (id: string) => `audit collector ${id}`;

const SYSLOG_PORTS: Record<string, string> = { 'tcp:': '514', 'tls:': '6514' };
const SPLUNK_PATH = '/services/collector';
const URL_HINT =
  'Write it like tls://logs.example.com:6514, tcp://192.0.2.9:514 or https://splunk.example.com:8088/services/collector.';

/** The address is never quoted in a message, since its path may be a secret. */
export function parseCollectorUrl(text: string, wanted?: CollectorType) {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'udp:') {
    throw invalid('Syslog over UDP loses records without notice.', URL_HINT);
  }
  const isHttp = url?.protocol === 'https:' || url?.protocol === 'http:';
  const syslogPort = url && SYSLOG_PORTS[url.protocol];
  if (!url || !(isHttp || syslogPort) || url.port === '0' || !URL.canParse(`https://${url.host}`)) {
    throw invalid("That is not a collector's address.", URL_HINT);
  }
  if (url.username || url.password) {
    throw invalid(
      'An address cannot hold a username or password.',
      'Give a token with --token-env or --token-file.',
    );
  }
  if (url.protocol === 'http:' && !isLoopback(url.hostname)) {
    throw invalid(
      `${url.origin} would receive the records unencrypted.`,
      'Use https://. Plain HTTP is accepted for loopback only.',
    );
  }

  const type =
    wanted ?? (isHttp ? (url.pathname.includes(SPLUNK_PATH) ? 'splunk' : 'http') : 'syslog');
  if (isHttp === (type === 'syslog')) {
    throw invalid(`A ${type} collector cannot have a ${url.protocol}// address.`, URL_HINT);
  }
  if (syslogPort) url.port ||= syslogPort;
  if (type === 'splunk' && url.pathname === '/') url.pathname = SPLUNK_PATH;
  return { type, url };
}

export const isEncrypted = ({ protocol }: URL) => protocol === 'https:' || protocol === 'tls:';

/** Syslog opens its socket as HTTP does, with the same proxy and certificate checks. */
export function endpointOf({ name, config }: BatchOptions): Endpoint & { name: string } {
  const url = new URL(config.url);
  const origin = `${isEncrypted(url) ? 'https' : 'http'}://${url.host}`;
  const { ca, fingerprint } = config;
  return { name, url: origin, ca, fingerprint, insecure: false, proxy: null };
}

export function allCollectors(read: Reader): Promise<CollectorRow[]> {
  return read.selectFrom('audit_collectors').selectAll().orderBy('name').execute();
}
