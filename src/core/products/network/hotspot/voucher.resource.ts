import { siteOf } from '../../../resources/place.ts';
import { defineResource } from '../../../resources/resource.ts';
import { classicCommand } from '../../../unifi/api-router.ts';
import { epochTime, number, text } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { onSite } from '../modules.ts';
import { schemas } from '../schemas.ts';

export const vouchers = defineResource({
  ...onSite,
  names: ['voucher', 'vouchers'],
  nouns: ['voucher', 'vouchers'],
  tags: ['hotspot', 'guest code', 'captive portal', 'ticket'],
  fields: ['id', 'code', 'name', 'timeLimitMinutes', 'authorizedGuestCount', 'expired'],
  naming: { names: ['code', 'name'] },
  integration: { path: '/hotspot/vouchers', since: '9.1', filterSince: '9.1' },
  classic: {
    path: '/stat/voucher',
    show: classicVoucher,
    removal: (_id, place) => classicCommand(siteOf(place), 'hotspot', 'delete-voucher', { _id }),
  },
  list: { description: "List a site's hotspot vouchers, with their codes." },
  get: { description: 'Show one hotspot voucher, with its limits and use.' },
  write: {
    schemas,
    remove: {
      description: 'Delete one hotspot voucher.',
      tags: ['revoke', 'cancel'],
      revokesAccess: true,
    },
  },
});

function classicVoucher(row: JsonObject): JsonObject {
  const limits = {
    authorizedGuestLimit: number(row.quota),
    dataUsageLimitMBytes: number(row.qos_usage_quota),
    rxRateLimitKbps: number(row.qos_rate_max_down),
    txRateLimitKbps: number(row.qos_rate_max_up),
  };
  return {
    id: text(row._id),
    createdAt: epochTime(row.create_time),
    name: text(row.note),
    code: text(row.code),
    authorizedGuestCount: number(row.used),
    activatedAt: epochTime(row.start_time),
    expiresAt: epochTime(row.end_time),
    expired: row.status === 'EXPIRED',
    timeLimitMinutes: number(row.duration),
    // Zero is no limit, which the Integration API leaves out.
    ...Object.fromEntries(Object.entries(limits).filter(([, limit]) => limit)),
  };
}
