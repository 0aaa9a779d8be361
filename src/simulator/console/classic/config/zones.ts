// The zone-based firewall in the v2 API: the zones and policies that the Integration API shows.
import { fieldsOf, json, Refusal } from '../../../server/messages.ts';
import { networksOf, zonesOf } from '../../../state/configuration.ts';
import { gatewayOf, legacyId } from '../../../state/facts.ts';
import { generatedPolicies, policyIndex } from '../../../state/generated-policies.ts';
import { policiesOf, type Policy } from '../../../state/firewall.ts';
import type { Site } from '../../../state/types.ts';
import type { ConsoleModule } from '../../context.ts';
import type { Fields } from '../../network/collections.ts';
import { orderPolicies, policies, zones } from '../../network/firewall.ts';
import { classicV2 } from '../api.ts';
import { type Collection, configuredSite, refusal, uuidOf } from './collection.ts';
import { policyFromRow, policyRow } from './policy-rows.ts';
import { itemsIn, objectIn, type RowStore, sharedRows } from './rows.ts';

const hasZones = (site: Site) => zonesOf(site).length > 0 && gatewayOf(site) !== undefined;

function requireZones(site: Site): void {
  if (hasZones(site)) return;
  throw new Refusal(404, 'This site has no zones', 'api.err.CouldNotFindHotspotFirewallZone');
}

const zoneRows = sharedRows({
  kind: zones,
  toRow({ id, name, metadata }, site) {
    const isBuiltIn = metadata.origin !== 'USER_DEFINED';
    const members = networksOf(site).filter(({ zoneId }) => zoneId === id);
    return {
      external_id: id,
      name,
      network_ids: members.map((lan) => legacyId(lan.id)),
      default_zone: isBuiltIn,
      attr_no_edit: isBuiltIn,
      ...(isBuiltIn && { zone_key: String(name).toLowerCase() }),
    };
  },
  fromRow: ({ name, network_ids }, site) => ({
    name,
    networkIds: itemsIn(network_ids).map((id) => uuidOf(id, networksOf(site))),
  }),
});

export const firewallZones: Collection = {
  name: 'firewall_zone',
  v2: 'firewall/zone',
  store: { ...zoneRows, list: (site) => (hasZones(site) ? zoneRows.list(site) : []) },
  required: ['name', 'network_ids'],
  vet(sent, site) {
    requireZones(site);
    const extra = Object.keys(sent).find((key) => !['_id', 'name', 'network_ids'].includes(key));
    if (extra) throw new Refusal(400, `Unrecognized field "${extra}"`);
  },
};

const storedRows = sharedRows({ kind: policies, toRow: policyRow, fromRow: policyFromRow });

/** A policy that the controller made has an id built from its zones and its index. */
function placed(row: Fields, policy: Policy, site: Site): Fields {
  const index = policyIndex(policy, site);
  const zoneIds = [row.source, row.destination].map((side) => String(objectIn(side).zone_id));
  return { ...row, index, ...(row.predefined === true && { _id: `${zoneIds.join('')}${index}` }) };
}

const policyRows: RowStore = {
  ...storedRows,
  list(site) {
    if (!hasZones(site)) return [];
    const rows = storedRows.list(site);
    return [
      ...policiesOf(site).map((policy, at) => placed(rows[at] ?? {}, policy, site)),
      ...generatedPolicies(site).map(({ policy, origin }) =>
        placed({ ...policyRow(policy), ...origin }, policy, site),
      ),
    ];
  },
};

export const firewallPolicies: Collection = {
  name: 'firewall_policy',
  v2: 'firewall-policies',
  store: policyRows,
  replaces: true,
  readsOne: true,
  required: ['name', 'action', 'source', 'destination', 'ip_version', 'schedule'],
  defaults: () => ({ protocol: 'all', connection_state_type: 'ALL' }),
  vet: (_, site) => requireZones(site),
  admit({ action, protocol, create_allow_respond }) {
    if (create_allow_respond && (action !== 'ALLOW' || String(protocol).startsWith('icmp'))) {
      throw refusal('FirewallPolicyCreateRespondTrafficPolicyNotAllowed');
    }
  },
};

export const zoneRoutes: ConsoleModule = {
  api: classicV2,
  routes: [
    {
      on: 'PUT /site/{site}/firewall-policies/batch-reorder',
      handle(call) {
        const site = configuredSite(call);
        requireZones(site);
        const body = fieldsOf(call.body);
        const zone = (id: unknown) => uuidOf(id, zonesOf(site));
        const ids = (list: unknown) => itemsIn(list).map((id) => uuidOf(id, policiesOf(site)));
        orderPolicies(
          site,
          [zone(body.source_zone_id), zone(body.destination_zone_id)],
          ids(body.before_predefined_ids),
          ids(body.after_predefined_ids),
        );
        const moved = [body.before_predefined_ids, body.after_predefined_ids].flatMap(itemsIn);
        return json(policyRows.list(site).filter(({ _id }) => moved.includes(_id)));
      },
    },
    {
      on: 'GET /site/{site}/described-features',
      query: ['includeSystemFeatures'],
      handle(call) {
        const name = `ZONE_BASED_FIREWALL${hasZones(configuredSite(call)) ? '' : '_MIGRATION'}`;
        return json([{ name, feature_exists: true }]);
      },
    },
  ],
};
