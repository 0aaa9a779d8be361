// Whether the firewall lets one LAN open connections to another. A rule for some hosts or ports is
// a deliberate exception, and decides nothing.
import { isIPv4 } from 'node:net';
import { addressBounds } from '../../products/network/addresses.ts';
import type { ReviewedRule, RuleHosts } from './sources/firewall-rules.ts';
import type { ReviewedFirewall } from './sources/firewall.ts';
import type { ReviewedLan } from './sources/networks.ts';

/** `through` is the rule that allows it, where that is not just the firewall's default. */
export type LanReach = { open: boolean; through?: ReviewedRule } | 'unknown';

const isIpv4Range = (member: string) => isIPv4(member.split(/[/-]/)[0] ?? '');

function boundsOf(member: string): [number, number] {
  const [first = '', last = first] = member.split('-');
  return [addressBounds(first)[0], addressBounds(last)[1]];
}

function includesLan(hosts: RuleHosts, lan: ReviewedLan): boolean {
  if (!('members' in hosts)) return hosts.kind === 'any';
  if (hosts.kind === 'networks') return hosts.members.includes(lan.id ?? '') !== hosts.opposite;
  const [first, last] = addressBounds(lan.subnet ?? '');
  const ranges = hosts.members.filter(isIpv4Range).map(boundsOf);
  // A range may leave out the network's own address, its gateway and its broadcast address.
  return hosts.opposite
    ? ranges.every(([from, to]) => to < first || from > last)
    : ranges.some(([from, to]) => from <= first + 2 && to >= last - 1);
}

export const matchesEveryService = ({ protocol, ports, conditional }: ReviewedRule) =>
  ['all', 'tcp_udp'].includes(protocol) && !ports && !conditional;

const legacyZoneOf = ({ isGuest }: ReviewedLan) => (isGuest ? 'hotspot' : 'internal');

export function reach(from: ReviewedLan, to: ReviewedLan, firewall: ReviewedFirewall): LanReach {
  const { zones, rules } = firewall;
  const [source, destination] = zones
    ? [from, to].map(({ zoneId }) => zones.get(zoneId)?.key)
    : [legacyZoneOf(from), 'any'];
  if (!source || !destination || !from.subnet || !to.subnet) return 'unknown';

  const applies = (rule: ReviewedRule) =>
    rule.ipv4 &&
    matchesEveryService(rule) &&
    includesLan(rule.source, from) &&
    includesLan(rule.destination, to);
  const leaving = rules.find(
    (rule) => rule.outbound && rule.to === legacyZoneOf(to) && applies(rule),
  );
  if (leaving && !leaving.allows) return { open: false };

  const isolated = from.isolated || from.isGuest;
  const deciding = rules.find(
    (rule) =>
      rule.from === source && rule.to === destination && (rule.early || !isolated) && applies(rule),
  );
  if (deciding) return { open: deciding.allows, ...(deciding.custom && { through: deciding }) };
  return { open: !isolated && source === 'internal' && ['internal', 'any'].includes(destination) };
}
