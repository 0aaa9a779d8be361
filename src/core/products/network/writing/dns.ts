import { isIP, isIPv4, isIPv6 } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { listOfAll } from '../../../resources/collection.ts';
import { flag } from '../../../resources/edits.ts';
import type { Place } from '../../../resources/resource.ts';
import type { ObjectChange, WriteSpec } from '../../../resources/write-spec.ts';
import { invalid, UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { dnsPolicies } from '../resources/connectivity.ts';
import { apiRules, enabled, shapes, text, whole } from './common.ts';
import { dnsKey } from './comparisons.ts';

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

export const dnsWriting: WriteSpec = {
  shapes,
  apiRules,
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
  warnings: async (change, place) => ((await addsSecondCname(change, place)) ? [TWO_CNAMES] : []),
  async veto(change, place) {
    if (!change.before || !(await addsSecondCname(change, place))) return;
    throw new UnifiError('conflict', `That name has a CNAME already. ${TWO_CNAMES}`, {
      hint: 'Update or delete the other record instead.',
    });
  },
  create: {
    description: "Add a DNS record, or a forwarded domain, to a site's gateway.",
    tags: ['new'],
  },
  update: { method: 'PUT', description: 'Change a DNS record or a forwarded domain.' },
  remove: { description: 'Delete a DNS record or a forwarded domain.', tags: ['remove'] },
};

function answering(value: string, current: JsonObject): JsonObject {
  const implied = isIPv4(value) ? 'A_RECORD' : isIPv6(value) && 'AAAA_RECORD';
  const type = current.type ?? implied;
  const field = typeof type === 'string' && VALUE_FIELDS.get(type);
  return field ? { type, [field]: value } : {};
}

async function addsSecondCname({ before, after }: ObjectChange, place: Place): Promise<boolean> {
  if (after?.type !== 'CNAME_RECORD') return false;
  const isTwin = (record: JsonObject) => isDeepStrictEqual(dnsKey(record), dnsKey(after));
  return !(before && isTwin(before)) && (await listOfAll(dnsPolicies, place)).some(isTwin);
}
