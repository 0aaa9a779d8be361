// The classic API's static DNS records, to and from the Integration API's DNS policies.
import type { JsonObject } from '../../util/values.ts';
import { boolean, number, text } from './fields.ts';

const VALUE_FIELDS = new Map([
  ['A', 'ipv4Address'],
  ['AAAA', 'ipv6Address'],
  ['CNAME', 'targetDomain'],
  ['MX', 'mailServerDomain'],
  ['TXT', 'text'],
  ['SRV', 'serverDomain'],
  ['NS', 'ipAddress'],
]);

export function classicDnsRecord(row: JsonObject): JsonObject {
  const kind = text(row.record_type);
  // An SRV record's key is its whole name, as in _sip._tcp.example.com.
  const [, service, protocol, domain] =
    (kind === 'SRV' ? /^(_[^.]+)\.(_[^.]+)\.(.+)$/.exec(String(row.key)) : null) ?? [];
  return {
    type: kind === 'NS' ? 'FORWARD_DOMAIN' : kind && `${kind}_RECORD`,
    id: text(row._id),
    enabled: boolean(row.enabled),
    domain: domain ?? text(row.key),
    ...(domain && { service, protocol }),
    [VALUE_FIELDS.get(kind ?? '') ?? 'value']: text(row.value),
    ttlSeconds: number(row.ttl),
    ...((kind === 'MX' || kind === 'SRV') && { priority: number(row.priority) }),
    ...(kind === 'SRV' && { port: number(row.port), weight: number(row.weight) }),
  };
}

export function dnsRecordAsClassic(record: JsonObject): JsonObject {
  const { type, enabled, service, protocol, domain } = record;
  const kind = type === 'FORWARD_DOMAIN' ? 'NS' : String(type).replace('_RECORD', '');
  return {
    enabled,
    record_type: kind,
    key: [service, protocol, domain].flatMap((part) => text(part) ?? []).join('.'),
    value: record[VALUE_FIELDS.get(kind) ?? 'value'],
    // Zero stands for a number that this type of record does not have.
    ttl: record.ttlSeconds ?? 0,
    priority: record.priority ?? 0,
    port: record.port ?? 0,
    weight: record.weight ?? 0,
  };
}
