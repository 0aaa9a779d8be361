// A DNS record as the classic API keeps it.
import { type FieldMapping, type FieldTable, renamed } from '../../../resources/field-table.ts';
import { boolean, number, text } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';

const VALUE_FIELDS = new Map([
  ['A', 'ipv4Address'],
  ['AAAA', 'ipv6Address'],
  ['CNAME', 'targetDomain'],
  ['MX', 'mailServerDomain'],
  ['TXT', 'text'],
  ['SRV', 'serverDomain'],
  ['NS', 'ipAddress'],
]);

/** An SRV record's key is its whole name, as in _sip._tcp.example.com. */
const srvPart = (row: JsonObject, at: number) =>
  row.record_type === 'SRV' ? /^(_[^.]+)\.(_[^.]+)\.(.+)$/.exec(String(row.key))?.[at] : undefined;

/** Zero stands for a number that this type of record does not have. */
const numberOf = (field: string, ...kinds: string[]): FieldMapping => ({
  show: (row) =>
    kinds.length === 0 || kinds.includes(String(row.record_type)) ? number(row[field]) : undefined,
  store: (value) => ({ [field]: value ?? 0 }),
});

const valueFieldOf = (row: JsonObject) => VALUE_FIELDS.get(String(row.record_type)) ?? 'value';

const valueAs = (field: string): FieldMapping => ({
  show: (row) => (valueFieldOf(row) === field ? text(row.value) : undefined),
  store: (value) => ({ value }),
});

export const dnsFields: FieldTable = {
  type: {
    show: ({ record_type: kind }) =>
      kind === 'NS' ? 'FORWARD_DOMAIN' : text(kind) && `${String(kind)}_RECORD`,
    store: (type) => ({
      record_type: type === 'FORWARD_DOMAIN' ? 'NS' : text(type)?.replace('_RECORD', ''),
    }),
  },
  enabled: renamed('enabled', boolean),
  domain: {
    show: (row) => srvPart(row, 3) ?? text(row.key),
    store: (domain, { service, protocol }) => ({
      key: [service, protocol, domain].flatMap((part) => text(part) ?? []).join('.'),
    }),
  },
  service: { show: (row) => srvPart(row, 1) },
  protocol: { show: (row) => srvPart(row, 2) },
  ...Object.fromEntries(
    [...VALUE_FIELDS.values(), 'value'].map((field) => [field, valueAs(field)]),
  ),
  ttlSeconds: numberOf('ttl'),
  priority: numberOf('priority', 'MX', 'SRV'),
  port: numberOf('port', 'SRV'),
  weight: numberOf('weight', 'SRV'),
};
