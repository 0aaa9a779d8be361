import { defineResource } from '../../../resources/resource.ts';
import { texts } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { classicNamed } from '../classic-named.ts';
import { onSite } from '../modules.ts';

export const deviceTags = defineResource({
  ...onSite,
  names: ['device_tag', 'device_tags'],
  nouns: ['device tag', 'device tags'],
  tags: ['AP group', 'grouping'],
  integration: { path: '/device-tags', since: '10', filterSince: '10' },
  classic: { path: '/rest/tag', show: classicTag },
  references: { deviceIds: 'devices' },
  list: {
    description: "List a site's device tags, which choose where a Wi-Fi network is broadcast.",
    named: { device_names: 'deviceIds' },
  },
});

/** A classic tag knows its devices by MAC. */
function classicTag(row: JsonObject): JsonObject {
  return { ...classicNamed(row), deviceIds: null, macAddresses: texts(row.member_table) };
}
