// Firewall policies as the v2 API's rows, and back.
import { networksOf, zonesOf } from '../../../state/configuration.ts';
import { legacyId } from '../../../state/facts.ts';
import { type Policy, trafficListsOf } from '../../../state/firewall.ts';
import type { Site } from '../../../state/types.ts';
import type { Fields } from '../../network/collections.ts';
import { refusal, uuidOf } from './collection.ts';
import { itemOf, memberOf } from './firewall-groups.ts';
import { defined, itemsIn, objectIn } from './rows.ts';

const classicId = (uuid: unknown) => legacyId(String(uuid));

/** Targets that are one plain list: the v2 target and field, then the filter's type, name and field. */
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
] as const;

function targetRow(filter: Fields): Fields {
  if (filter.type === 'NETWORK') {
    const { networkIds, matchOpposite } = objectIn(filter.networkFilter);
    const network_ids = itemsIn(networkIds).map(classicId);
    return { matching_target: 'NETWORK', network_ids, match_opposite_networks: matchOpposite };
  }
  if (filter.type === 'IP_ADDRESS') {
    const { items, trafficMatchingListId: list, matchOpposite } = objectIn(filter.ipAddressFilter);
    return {
      matching_target: 'IP',
      matching_target_type: list ? 'OBJECT' : 'SPECIFIC',
      ...(list ? { ip_group_id: classicId(list) } : { ips: itemsIn(items).map(memberOf) }),
      match_opposite_ips: matchOpposite,
    };
  }
  const list = LISTS.find(([, , type]) => type === filter.type);
  if (!list) return { matching_target: 'ANY' };
  const [target, field, , name, inner] = list;
  return { matching_target: target, [field]: objectIn(filter[name])[inner] };
}

function sideRow(side: Fields): Fields {
  const filter = objectIn(side.trafficFilter);
  const { items, trafficMatchingListId: list, matchOpposite } = objectIn(filter.portFilter);
  const mac = filter.macAddressFilter;
  return {
    zone_id: classicId(side.zoneId),
    ...targetRow(filter),
    ...(typeof mac === 'string' && { match_mac: true, mac }),
    port_matching_type: 'ANY',
    ...(Array.isArray(items) && {
      port_matching_type: 'SPECIFIC',
      port: items.map(memberOf).join(),
    }),
    ...(list !== undefined && { port_matching_type: 'OBJECT', port_group_id: classicId(list) }),
    match_opposite_ports: matchOpposite ?? false,
  };
}

const listFilter = (id: unknown, site: Site) => ({
  type: 'TRAFFIC_MATCHING_LIST',
  trafficMatchingListId: uuidOf(id, trafficListsOf(site)),
});

function targetOf(side: Fields, site: Site): Fields | undefined {
  if (side.matching_target === 'NETWORK') {
    const networkIds = itemsIn(side.network_ids).map((id) => uuidOf(id, networksOf(site)));
    const matchOpposite = side.match_opposite_networks === true;
    return { type: 'NETWORK', networkFilter: { networkIds, matchOpposite } };
  }
  if (side.matching_target === 'IP') {
    if (side.matching_target_type !== (side.ip_group_id ? 'OBJECT' : 'SPECIFIC')) {
      throw refusal('MissingFirewallPolicyMatchingTargetType');
    }
    const items = itemsIn(side.ips).map((ip) => itemOf(String(ip), 'IP_ADDRESS'));
    const addresses = side.ip_group_id
      ? listFilter(side.ip_group_id, site)
      : { type: 'IP_ADDRESSES', items };
    const matchOpposite = side.match_opposite_ips === true;
    return { type: 'IP_ADDRESS', ipAddressFilter: { ...addresses, matchOpposite } };
  }
  const list = LISTS.find(([target]) => target === side.matching_target);
  if (!list) return undefined;
  const [, field, type, name, inner] = list;
  return { type, [name]: { ...(type === 'DOMAIN' && { type: 'DOMAINS' }), [inner]: side[field] } };
}

function portsOf(side: Fields, site: Site): Fields | undefined {
  const matchOpposite = side.match_opposite_ports === true;
  if (side.port_matching_type === 'OBJECT') {
    return { ...listFilter(side.port_group_id, site), matchOpposite };
  }
  if (side.port_matching_type !== 'SPECIFIC') return undefined;
  const items = String(side.port)
    .split(',')
    .map((port) => itemOf(port, 'PORT_NUMBER'));
  return { type: 'PORTS', matchOpposite, items };
}

function sideOf(side: Fields, site: Site): Fields {
  const [target, portFilter] = [targetOf(side, site), portsOf(side, site)];
  const mac = side.match_mac === true && { macAddressFilter: side.mac };
  return defined({
    zoneId: uuidOf(side.zone_id, zonesOf(site)),
    trafficFilter:
      (target ?? portFilter) && defined({ type: 'PORT', ...mac, ...target, portFilter }),
  });
}

const DAYS = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'];
const shortDay = (day: unknown) => String(day).slice(0, 3).toLowerCase();

function scheduleRow({ mode, timeFilter, repeatOnDays, date, startDate, stopDate }: Fields) {
  if (!mode) return { mode: 'ALWAYS' };
  return defined({
    mode,
    time_all_day: !timeFilter,
    time_range_start: objectIn(timeFilter).startTime,
    time_range_end: objectIn(timeFilter).stopTime,
    repeat_on_days: itemsIn(repeatOnDays).map(shortDay),
    date,
    date_start: startDate,
    date_end: stopDate,
  });
}

function scheduleOf(row: Fields): Fields | undefined {
  if (row.mode === 'ALWAYS') return undefined;
  const days = DAYS.filter((day) => itemsIn(row.repeat_on_days).includes(shortDay(day)));
  const hours = { startTime: row.time_range_start, stopTime: row.time_range_end };
  return defined({
    mode: row.mode,
    timeFilter: row.time_all_day ? undefined : hours,
    repeatOnDays: days.length > 0 ? days : undefined,
    date: row.date,
    startDate: row.date_start,
    stopDate: row.date_end,
  });
}

export function policyRow(policy: Policy): Fields {
  const action = objectIn(policy.action);
  const scope = objectIn(policy.ipProtocolScope);
  const filter = objectIn(scope.protocolFilter);
  const { name = 'all', typenameFilter = 'ANY' } = objectIn(filter.protocol ?? filter.preset);
  const protocol = String(filter.protocolNumber ?? name).toLowerCase();
  const ipsec = policy.ipsecFilter === 'MATCH_ENCRYPTED' ? 'MATCH_IP_SEC' : 'MATCH_NON_IP_SEC';
  return defined({
    name: policy.name,
    description: policy.description,
    enabled: policy.enabled,
    predefined: policy.metadata.origin !== 'USER_DEFINED',
    action: action.type,
    create_allow_respond: action.allowReturnTraffic === true,
    source: sideRow(policy.source),
    destination: sideRow(policy.destination),
    ip_version: scope.ipVersion === 'IPV4_AND_IPV6' ? 'BOTH' : scope.ipVersion,
    protocol: filter.preset ? protocol : protocol.replaceAll('_', '-'),
    match_opposite_protocol: filter.matchOpposite === true,
    icmp_typename: protocol === 'icmp' ? typenameFilter : 'ANY',
    icmp_v6_typename: protocol === 'icmpv6' ? typenameFilter : 'ANY',
    connection_state_type: policy.connectionStateFilter ? 'CUSTOM' : 'ALL',
    connection_states: itemsIn(policy.connectionStateFilter),
    match_ip_sec: policy.ipsecFilter !== undefined,
    match_ip_sec_type: policy.ipsecFilter === undefined ? undefined : ipsec,
    logging: policy.loggingEnabled,
    schedule: scheduleRow(objectIn(policy.schedule)),
  });
}

function protocolOf(row: Fields): Fields | undefined {
  const name = String(row.protocol);
  if (name === 'all') return undefined;
  if (name === 'tcp_udp') return { type: 'PRESET', preset: { name: 'TCP_UDP' } };
  const icmpType = { icmp: row.icmp_typename, icmpv6: row.icmp_v6_typename }[name];
  return {
    type: 'NAMED_PROTOCOL',
    protocol: defined({
      name: name.includes('-') ? name.toUpperCase().replaceAll('-', '_') : name,
      typenameFilter: icmpType === 'ANY' ? undefined : icmpType,
    }),
    matchOpposite: row.match_opposite_protocol === true,
  };
}

export function policyFromRow(row: Fields, site: Site): Fields {
  const states = { CUSTOM: row.connection_states, RESPOND_ONLY: ['RELATED', 'ESTABLISHED'] };
  const ipsec =
    row.match_ip_sec_type === 'MATCH_IP_SEC' ? 'MATCH_ENCRYPTED' : 'MATCH_NOT_ENCRYPTED';
  return {
    name: row.name,
    description: row.description,
    enabled: row.enabled === true,
    action: {
      type: row.action,
      ...(row.action === 'ALLOW' && { allowReturnTraffic: row.create_allow_respond === true }),
    },
    source: sideOf(objectIn(row.source), site),
    destination: sideOf(objectIn(row.destination), site),
    ipProtocolScope: defined({
      ipVersion: row.ip_version === 'BOTH' ? 'IPV4_AND_IPV6' : row.ip_version,
      protocolFilter: protocolOf(row),
    }),
    connectionStateFilter: objectIn(states)[String(row.connection_state_type)],
    ipsecFilter: row.match_ip_sec ? ipsec : undefined,
    loggingEnabled: row.logging === true,
    schedule: scheduleOf(objectIn(row.schedule)),
  };
}
