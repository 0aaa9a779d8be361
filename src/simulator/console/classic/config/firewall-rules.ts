// The legacy firewall, which a site has until it is migrated to zones.
import { zonesOf } from '../../../state/configuration.ts';
import type { Site } from '../../../state/types.ts';
import type { Fields } from '../../network/collections.ts';
import type { Commands } from '../command.ts';
import { type Collection, refusal, requireRows } from './collection.ts';
import { firewallGroups } from './firewall-groups.ts';
import { lanIdOnVlan, networkConfs } from './networks.ts';
import { gatewayRows, itemsIn, objectIn } from './rows.ts';

const matchingAll = () => ({
  enabled: true,
  protocol: 'all',
  protocol_match_excepted: false,
  logging: false,
  ipsec: '',
  state_new: false,
  state_established: false,
  state_related: false,
  state_invalid: false,
  src_firewallgroup_ids: [],
  src_mac_address: '',
  src_address: '',
  src_networkconf_id: '',
  src_networkconf_type: 'NETv4',
  dst_firewallgroup_ids: [],
  dst_address: '',
  dst_networkconf_id: '',
  dst_networkconf_type: 'NETv4',
});

const stored = gatewayRows('firewall-rules', (site) =>
  [
    { name: 'Guest printing', action: 'accept', protocol: 'tcp', dst_port: '631' },
    { name: 'Block guests', action: 'drop' },
  ].map((rule, position) => ({
    ...matchingAll(),
    ...rule,
    ruleset: 'LAN_IN',
    rule_index: 20_000 + position,
    src_networkconf_id: lanIdOnVlan(site, 30) ?? '',
    dst_networkconf_id: lanIdOnVlan(site, 20) ?? '',
  })),
);

const rulesOf = (site: Site) => (zonesOf(site).length > 0 ? [] : stored.list(site));

/** Controllers take either the 2000 and 4000 blocks or the 20000 and 40000 ones. This takes the latter. */
function requireIndexes(rules: Fields[]): void {
  if (!rules.every(({ rule_index }) => /^[24]\d{4}$/.test(String(rule_index)))) {
    throw refusal('FirewallRuleIndexOutOfRange');
  }
  const places = rules.map(({ ruleset, rule_index }) => [ruleset, rule_index].map(String).join());
  if (new Set(places).size < places.length) throw refusal('FirewallRuleIndexExisted');
}

export const firewallRules: Collection = {
  name: 'firewallrule',
  store: { ...stored, list: rulesOf },
  required: ['name', 'ruleset', 'rule_index', 'action'],
  admit(row, site, old) {
    if (zonesOf(site).length > 0) throw refusal('InvalidPayload', 'This site has zones');
    requireIndexes([...rulesOf(site).filter(({ _id }) => _id !== old?._id), row]);
    requireRows([row.src_networkconf_id, row.dst_networkconf_id], networkConfs.store.list(site));
    requireRows(
      [row.src_firewallgroup_ids, row.dst_firewallgroup_ids].flatMap(itemsIn),
      firewallGroups.store.list(site),
    );
  },
};

export const firewallCommands: Commands = {
  reorder({ site, fields }) {
    const rules = rulesOf(site).filter(({ ruleset }) => ruleset === fields.ruleset);
    const moves = itemsIn(fields.rules).map(objectIn);
    const indexes = new Map(moves.map(({ _id, rule_index }) => [_id, Number(rule_index)]));
    const indexOf = (rule: Fields) => indexes.get(rule._id) ?? rule.rule_index;
    requireRows([...indexes.keys()], rules);
    requireIndexes(rules.map((rule) => ({ ...rule, rule_index: indexOf(rule) })));
    for (const rule of rules) rule.rule_index = indexOf(rule);
  },
};
