import { isIP, isIPv4, isIPv6 } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { flag } from '../../../resources/edits.ts';
import { defineResource } from '../../../resources/resource.ts';
import type { ObjectChange } from '../../../resources/write-spec.ts';
import { text as textOf } from '../../../unifi/decode/fields.ts';
import { invalid, UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { classicSchema } from '../classic-schema.ts';
import { enabled, text, whole } from '../flags.ts';
import { onSite } from '../modules.ts';
import { schemas } from '../schemas.ts';
import { dnsFields } from './classic-fields.ts';

const TYPES = ['A', 'AAAA', 'CNAME', 'MX', 'TXT', 'SRV', 'FORWARD'] as const;

const VALUE_FIELDS = new Map([
  ['A_RECORD', 'ipv4Address'],
  ['AAAA_RECORD', 'ipv6Address'],
  ['CNAME_RECORD', 'targetDomain'],
  ['MX_RECORD', 'mailServerDomain'],
  ['TXT_RECORD', 'text'],
  ['SRV_RECORD', 'serverDomain'],
  ['FORWARD_DOMAIN', 'ipAddress'],
]);

/** The schema takes any text for these. */
const ADDRESSES = [
  ['ipv4Address', isIPv4, 'an IPv4 address'],
  ['ipv6Address', isIPv6, 'an IPv6 address'],
  ['ipAddress', isIP, 'an IP address'],
] as const;

const TWO_CNAMES = "Two CNAMEs for one name stop the gateway's DNS and DHCP until one is removed.";

const DNS_NAME_FIELDS = ['domain', 'service', 'protocol'];
const DNS_VALUE_FIELDS = [
  'ipv4Address',
  'ipv6Address',
  'ipAddress',
  'mailServerDomain',
  'serverDomain',
  'port',
];

/** DNS ignores letter case and a final dot. */
const folded = (record: JsonObject, fields: string[]) =>
  fields.map((field) => textOf(record[field])?.toLowerCase().replace(/\.$/, ''));

/** A name may have many records, but only one CNAME. */
function dnsKey(record: JsonObject): unknown[] {
  if (record.type === 'CNAME_RECORD') return folded(record, ['domain']);
  const nameAndValue = folded(record, [...DNS_NAME_FIELDS, ...DNS_VALUE_FIELDS]);
  return [record.type, ...nameAndValue, textOf(record.text)];
}

export const dnsPolicies = defineResource({
  ...onSite,
  names: ['dns_policy', 'dns_policies'],
  nouns: ['DNS record', 'DNS records'],
  tags: ['DNS record', 'hostname', 'CNAME', 'static DNS', 'forwarding'],
  naming: { names: ['domain'] },
  argument: 'policy_id',
  integration: { path: '/dns/policies', since: '10.1.68', filterSince: '10.1.68' },
  classic: { path: '/static-dns', v2: true, fields: dnsFields },
  section: 'dns',
  key: dnsKey,
  list: { description: "List a site's DNS records and forwarded domains." },
  get: { description: 'Show one DNS record or forwarded domain.' },
  write: {
    schemas,
    classicSchema: () => classicSchema('static_dns'),
    flags: {
      domain: flag(text('The name that is looked up'), 'domain'),
      type: flag(z.enum(TYPES).describe('For a new address, A or AAAA unless given'), (type) => ({
        type: type === 'FORWARD' ? 'FORWARD_DOMAIN' : `${type}_RECORD`,
      })),
      value: flag(text('The address, name or text that it answers with'), answering),
      ttl: flag(whole('How many seconds an answer may be cached'), 'ttlSeconds'),
      enabled,
    },
    defaults: { enabled: true, ttlSeconds: 3600, priority: 10, weight: 0 },
    check(record, before) {
      for (const [field, isValid, expected] of ADDRESSES) {
        const value = record[field];
        if (typeof value !== 'string' || value === before?.[field] || isValid(value)) continue;
        throw invalid(`${field} must be ${expected}.`, 'Correct it, or choose another --type.');
      }
    },
    // A creation gets this far only with --allow-duplicate.
    warnings: async (change) => ((await addsSecondCname(change)) ? [TWO_CNAMES] : []),
    async veto(change) {
      if (!change.before || !(await addsSecondCname(change))) return;
      throw new UnifiError('conflict', `That name has a CNAME already. ${TWO_CNAMES}`, {
        hint: 'Update or delete the other record instead.',
      });
    },
    create: {
      description: "Add a DNS record, or a forwarded domain, to a site's gateway.",
      tags: ['new'],
    },
    update: { description: 'Change a DNS record or a forwarded domain.' },
    remove: { description: 'Delete a DNS record or a forwarded domain.', tags: ['remove'] },
  },
});

function answering(value: string, current: JsonObject): JsonObject {
  const implied = isIPv4(value) ? 'A_RECORD' : isIPv6(value) && 'AAAA_RECORD';
  const type = current.type ?? implied;
  const field = typeof type === 'string' && VALUE_FIELDS.get(type);
  return field ? { type, [field]: value } : {};
}

async function addsSecondCname({ before, after, list }: ObjectChange): Promise<boolean> {
  if (after?.type !== 'CNAME_RECORD') return false;
  const isTwin = (record: JsonObject) => isDeepStrictEqual(dnsKey(record), dnsKey(after));
  return !(before && isTwin(before)) && (await list()).some(isTwin);
}
