// Static DNS records, which are the Integration API's DNS policies, and dynamic DNS.
import { Refusal } from '../../../server/messages.ts';
import type { Entity } from '../../../state/configuration.ts';
import type { Fields } from '../../network/collections.ts';
import { dnsPolicies } from '../../network/configuration.ts';
import type { Collection } from './collection.ts';
import { gatewayRows, sharedRows } from './rows.ts';

/** By record type: the field that holds its value, then the numbers that it has. */
const FIELDS: Record<string, string[]> = {
  A: ['ipv4Address', 'ttlSeconds'],
  AAAA: ['ipv6Address', 'ttlSeconds'],
  CNAME: ['targetDomain', 'ttlSeconds'],
  MX: ['mailServerDomain', 'priority'],
  NS: ['ipAddress'],
  SRV: ['serverDomain', 'priority', 'port', 'weight'],
  TXT: ['text'],
};

function rowOf(record: Entity): Fields {
  const type = record.type === 'FORWARD_DOMAIN' ? 'NS' : String(record.type).replace('_RECORD', '');
  const labels = type === 'SRV' ? [record.service, record.protocol] : [];
  return {
    enabled: record.enabled,
    key: [...labels, record.domain].map(String).join('.'),
    record_type: type,
    value: record[FIELDS[type]?.[0] ?? ''],
    ttl: record.ttlSeconds ?? 0,
    priority: record.priority ?? 0,
    port: record.port ?? 0,
    weight: record.weight ?? 0,
  };
}

/** A write is of the whole record, and keeps nothing of the old one. */
function recordOf(row: Fields): Fields {
  const { record_type: type, key, value } = row;
  const [valueField, ...numbers] = FIELDS[String(type)] ?? [];
  if (!valueField || typeof key !== 'string' || typeof value !== 'string') {
    throw new Refusal(400, 'A record needs a record_type, a key and a value');
  }
  const [service, protocol, ...rest] = key.split('.');
  return {
    type: type === 'NS' ? 'FORWARD_DOMAIN' : `${String(type)}_RECORD`,
    enabled: row.enabled === true,
    ...(type === 'SRV' ? { service, protocol, domain: rest.join('.') } : { domain: key }),
    [valueField]: value,
    ...Object.fromEntries(numbers.map((name) => [name, row[name.replace('Seconds', '')] ?? 0])),
  };
}

export const staticDns: Collection = {
  name: 'static_dns',
  v2: 'static-dns',
  store: sharedRows({ kind: dnsPolicies, toRow: rowOf, fromRow: recordOf }),
  replaces: true,
};

export const dynamicDns: Collection = {
  name: 'dynamicdns',
  store: gatewayRows('dynamic-dns', (_, random) => [
    {
      service: 'dyndns',
      host_name: `site-${random.hex(4)}.dyn.example`,
      login: 'msp',
      x_password: `sim-password-${random.hex(12)}`,
      interface: 'wan',
    },
  ]),
  required: ['service', 'host_name'],
};
