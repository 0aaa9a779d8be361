// A site's DNS policies as the classic v2 API's static records.
import { fieldsOf, found, json, Refusal } from '../../server/messages.ts';
import type { Call } from '../../server/router.ts';
import { dnsPoliciesOf, type Entity } from '../../state/configuration.ts';
import { legacyId } from '../../state/facts.ts';
import type { Site } from '../../state/types.ts';
import { classicSite, classicV2 } from '../classic/api.ts';
import type { ConsoleModule } from '../context.ts';
import { type Fields, heeded, remove, save } from './collections.ts';
import { dnsPolicies } from './configuration.ts';

const PATH = '/site/{site}/static-dns';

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
    _id: legacyId(record.id),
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

function named(call: Call, site: Site): Entity {
  const record = dnsPoliciesOf(site).find(({ id }) => legacyId(id) === call.param('id'));
  return found(record, 'The record');
}

export const classicDns: ConsoleModule = {
  api: classicV2,
  routes: [
    { on: `GET ${PATH}`, handle: (call) => json(dnsPoliciesOf(classicSite(call)).map(rowOf)) },
    {
      on: `POST ${PATH}`,
      handle: (call) =>
        json(rowOf(save(dnsPolicies, classicSite(call), recordOf(fieldsOf(call.body))))),
    },
    {
      on: `PUT ${PATH}/{id}`,
      handle(call) {
        const site = classicSite(call);
        const old = named(call, site);
        const row = heeded(fieldsOf(call.body), rowOf(old), call.faults);
        return json(rowOf(save(dnsPolicies, site, recordOf(row), old)));
      },
    },
    {
      on: `DELETE ${PATH}/{id}`,
      handle(call) {
        const site = classicSite(call);
        remove(dnsPolicies, site, named(call, site));
        return { status: 200 };
      },
    },
  ],
};
