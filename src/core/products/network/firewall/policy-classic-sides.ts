// A firewall policy's source or destination as the v2 API keeps it.
import type { FieldMapping } from '../../../resources/field-table.ts';
import { object, objects, text, texts } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { addressMember, memberText, portMember } from './group-classic-fields.ts';

const GROUP = 'TRAFFIC_MATCHING_LIST';

/** Targets that are one plain list. `field` holds it in a row, and `filter.list` in a policy. */
const LISTS = [
  ['CLIENT', 'client_macs', 'MAC_ADDRESS', 'macAddressFilter', 'macAddresses'],
  ['MAC', 'macs', 'MAC_ADDRESS', 'macAddressFilter', 'macAddresses'],
  ['REGION', 'regions', 'REGION', 'regionFilter', 'regions'],
  ['WEB', 'web_domains', 'DOMAIN', 'domainFilter', 'domains'],
  ['APP', 'app_ids', 'APPLICATION', 'applicationFilter', 'applicationIds'],
  [
    'APP_CATEGORY',
    'app_category_ids',
    'APPLICATION_CATEGORY',
    'applicationCategoryFilter',
    'applicationCategoryIds',
  ],
].map(([target, field = '', type, filter = '', list = '']) => ({
  target,
  field,
  type,
  filter,
  list,
}));

function showTarget(side: JsonObject): JsonObject | undefined {
  const target = text(side.matching_target) ?? 'ANY';
  if (target === 'ANY') return undefined;
  const mac = side.match_mac === true && text(side.mac) !== null && { macAddressFilter: side.mac };
  if (target === 'NETWORK') {
    const matchOpposite = side.match_opposite_networks === true;
    const networkFilter = { networkIds: texts(side.network_ids), matchOpposite };
    return { type: 'NETWORK', networkFilter, ...mac };
  }
  if (target === 'IP') {
    const addresses =
      side.matching_target_type === 'OBJECT'
        ? { type: GROUP, trafficMatchingListId: side.ip_group_id }
        : { type: 'IP_ADDRESSES', items: texts(side.ips).map(addressMember) };
    const matchOpposite = side.match_opposite_ips === true;
    return { type: 'IP_ADDRESS', ipAddressFilter: { ...addresses, matchOpposite }, ...mac };
  }
  const known = LISTS.find((one) => one.target === target);
  // A target with no counterpart keeps its name, so that the policy never seems to match everything.
  if (!known) return { type: target };
  const { field, type, filter, list } = known;
  return { type, [filter]: { ...(type === 'DOMAIN' && { type: 'DOMAINS' }), [list]: side[field] } };
}

function storeTarget(traffic: JsonObject): JsonObject {
  const { type = 'PORT', macAddressFilter } = traffic;
  if (type === 'PORT') return { matching_target: 'ANY' };
  const mac = typeof macAddressFilter === 'string' && { match_mac: true, mac: macAddressFilter };
  if (type === 'NETWORK') {
    const { networkIds, matchOpposite } = object(traffic.networkFilter);
    return {
      matching_target: 'NETWORK',
      matching_target_type: 'SPECIFIC',
      network_ids: networkIds,
      match_opposite_networks: matchOpposite,
      ...mac,
    };
  }
  if (type === 'IP_ADDRESS') {
    const addresses = object(traffic.ipAddressFilter);
    return {
      matching_target: 'IP',
      ...(addresses.type === GROUP
        ? { matching_target_type: 'OBJECT', ip_group_id: addresses.trafficMatchingListId }
        : { matching_target_type: 'SPECIFIC', ips: objects(addresses.items).map(memberText) }),
      match_opposite_ips: addresses.matchOpposite,
      ...mac,
    };
  }
  const known = LISTS.find((one) => one.type === type);
  if (!known) return { matching_target: type };
  return {
    matching_target: known.target,
    matching_target_type: 'SPECIFIC',
    [known.field]: object(traffic[known.filter])[known.list],
  };
}

function showPorts(side: JsonObject): JsonObject | undefined {
  const matchOpposite = side.match_opposite_ports === true;
  if ((text(side.port_matching_type) ?? 'ANY') === 'ANY') return undefined;
  if (side.port_matching_type === 'OBJECT') {
    return { type: GROUP, matchOpposite, trafficMatchingListId: side.port_group_id };
  }
  return { type: 'PORTS', matchOpposite, items: text(side.port)?.split(',').map(portMember) ?? [] };
}

/** A side with no ports sends no `port`: a 0 there makes the gateway reject its configuration. */
function storePorts({ type, items, trafficMatchingListId, matchOpposite }: JsonObject): JsonObject {
  return {
    port_matching_type: 'ANY',
    ...(type === GROUP && { port_matching_type: 'OBJECT', port_group_id: trafficMatchingListId }),
    ...(type === 'PORTS' && {
      port_matching_type: 'SPECIFIC',
      port: objects(items).map(memberText).join(','),
    }),
    match_opposite_ports: matchOpposite === true,
  };
}

export const sideField = (name: 'source' | 'destination'): FieldMapping => ({
  show(row) {
    const side = object(row[name]);
    const [target, portFilter] = [showTarget(side), showPorts(side)];
    const trafficFilter = portFilter ? { type: 'PORT', ...target, portFilter } : target;
    return { zoneId: text(side.zone_id), ...(trafficFilter && { trafficFilter }) };
  },
  store(value) {
    const { zoneId, trafficFilter } = object(value);
    const traffic = object(trafficFilter);
    const side = {
      zone_id: zoneId,
      ...storeTarget(traffic),
      ...storePorts(object(traffic.portFilter)),
    };
    return Object.fromEntries(Object.entries(side).map(([key, one]) => [`${name}.${key}`, one]));
  },
});
