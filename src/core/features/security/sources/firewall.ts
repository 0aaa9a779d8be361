// Reads whichever firewall a site has, as one kind of rule.
import { classicV2Path } from '../../../unifi/api-router.ts';
import { boolean, text, texts } from '../../../unifi/decode/fields.ts';
import { hasCode } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { defineSource, type SiteReader } from '../../findings/source.ts';
import { hasGateway } from './devices.ts';
import { decodeLegacyRule, decodePolicy, type FirewallZones } from './firewall-rules.ts';
import type { ReviewedRule } from './firewall-rules.ts';
import { siteRows } from './site-rows.ts';

export interface ReviewedFirewall {
  /** Undefined on the legacy firewall. */
  zones: FirewallZones | undefined;
  /** Those that are enabled, in the order that they apply. */
  rules: ReviewedRule[];
}

/** Older versions do not have every v2 route. */
async function v2RowsIfAny({ api, site }: SiteReader, path: string): Promise<JsonObject[]> {
  return api.classic.rows({ path: classicV2Path(site) + path }).catch((error: unknown) => {
    if (hasCode(error, 'not_found')) return [];
    throw error;
  });
}

async function groupsUsedBy(rules: JsonObject[], reader: SiteReader) {
  const usesGroups = /group_id":"[^"]|group_ids":\["/.test(JSON.stringify(rules));
  const rows = usesGroups ? await siteRows(reader, '/rest/firewallgroup') : [];
  return new Map(
    rows.map((row) => [
      text(row._id),
      { ofPorts: row.group_type === 'port-group', members: texts(row.group_members) },
    ]),
  );
}

/** Null for a site with no gateway. */
export const firewall = defineSource(
  'the firewall',
  async (reader): Promise<ReviewedFirewall | null> => {
    if (!(await reader.get(hasGateway))) return null;
    const zoneRows = await v2RowsIfAny(reader, '/firewall/zone');
    const zones = zoneRows.length === 0 ? undefined : new Map(zoneRows.map(zoneEntry));
    const listed = zones
      ? await reader.api.classic.rows({ path: `${classicV2Path(reader.site)}/firewall-policies` })
      : await siteRows(reader, '/rest/firewallrule');
    const rows = listed.filter(({ enabled }) => boolean(enabled) !== false);
    const groups = await groupsUsedBy(
      rows.filter(({ predefined }) => predefined !== true),
      reader,
    );
    const rules = rows.map((row) =>
      zones ? decodePolicy(row, zones, groups) : decodeLegacyRule(row, groups),
    );
    return { zones, rules: rules.sort((one, other) => one.index - other.index) };
  },
);

function zoneEntry(row: JsonObject) {
  const name = text(row.name) ?? 'an unnamed zone';
  return [text(row._id), { name, key: text(row.zone_key) ?? text(row._id) ?? name }] as const;
}

/** Before zones, a traffic rule could keep networks apart without any firewall rule. */
export const hasLocalTrafficRules = defineSource('the traffic rules', async (reader) => {
  const found = await reader.get(firewall);
  if (!found || found.zones) return false;
  return (await v2RowsIfAny(reader, '/trafficrules')).some(
    (rule) =>
      boolean(rule.enabled) !== false &&
      rule.action === 'BLOCK' &&
      rule.matching_target === 'LOCAL_NETWORK',
  );
});
