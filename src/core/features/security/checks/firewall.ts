import { portRanges } from '../../../products/network/firewall/ports.ts';
import { covers } from '../../../products/network/firewall/shadowing.ts';
import { defineCheck } from '../../findings/check.ts';
import type { FixCommand } from '../../findings/fix-command.ts';
import { matchesEveryService } from '../reachability.ts';
import type { ReviewedRule } from '../sources/firewall-rules.ts';
import { firewall, type ReviewedFirewall } from '../sources/firewall.ts';

export const disabling = (rule: ReviewedRule, command: FixCommand) =>
  `Narrow it, or turn it off: ${command`firewall ${rule.kind} update ${rule} --no-enabled`}`;

const customRules = (found: ReviewedFirewall | null) =>
  found?.rules.filter(({ custom }) => custom) ?? [];

/** The first earlier rule that matches all of this one's traffic. */
function shadowOf(rule: ReviewedRule, rules: ReviewedRule[]): ReviewedRule | undefined {
  const earlier = rules.filter(({ chain, index }) => chain === rule.chain && index < rule.index);
  const match = earlier.length > 0 ? rule.match() : {};
  return earlier.find((one) => covers(one.match(), match));
}

/** The rules that let anyone in their source zone connect. */
function allowingAnyone(found: ReviewedFirewall | null): ReviewedRule[] {
  const rules = customRules(found);
  return rules.filter(
    (rule) =>
      rule.allows &&
      !rule.conditional &&
      rule.source.kind === 'any' &&
      shadowOf(rule, rules)?.allows !== false,
  );
}

/** Elsewhere, as from the LANs to the internet or to a zone of devices, allowing all is usual. */
function crossesBoundary({ from, to }: ReviewedRule): boolean {
  if (to === 'external' || ['gateway', 'vpn', ''].includes(from)) return false;
  return ['external', 'hotspot'].includes(from) || ['internal', 'any'].includes(to);
}

const carriesTcp = ({ protocol }: ReviewedRule) => ['all', 'tcp_udp', 'tcp'].includes(protocol);

const allowsEverything = (rule: ReviewedRule) =>
  rule.destination.kind === 'any' && matchesEveryService(rule) && crossesBoundary(rule);

/** Television over IP needs such a rule, and it reaches no host's own address. */
const isForMulticast = ({ destination }: ReviewedRule) =>
  destination.kind === 'addresses' &&
  !destination.opposite &&
  destination.members.every((member) => /^(22[4-9]\.|23\d\.|ff[\da-f]{2}:)/i.test(member));

/** Such a rule for the gateway itself is `gateway-exposed`'s finding. */
const opensHostsToInternet = (rule: ReviewedRule) =>
  rule.from === 'external' &&
  !['external', 'gateway'].includes(rule.to) &&
  carriesTcp(rule) &&
  !rule.ports &&
  !isForMulticast(rule);

const allowAll = defineCheck({
  id: 'firewall-allow-all',
  title: 'Firewall rules that allow everything',
  severity: 'high',
  rule: 'One of your policies or rules opens every port of a host or network to the whole internet. Medium if it allows every host and port from guests, or into the internal networks.',
  needs: { firewall },
  *judge({ firewall }, { command }) {
    for (const rule of allowingAnyone(firewall)) {
      if (!allowsEverything(rule) && !opensHostsToInternet(rule)) continue;
      const hosts = rule.destination.kind === 'any' ? 'any other' : 'those that it names';
      const port = rule.protocol === 'tcp' ? 'TCP port' : 'port';
      yield {
        subject: rule.name,
        severity: rule.from === 'external' ? 'high' : 'medium',
        detail: `It allows any host to reach ${hosts}, on every ${port} (${rule.chain}).`,
        fix: disabling(rule, command),
      };
    }
  },
});

const gatewayExposed = defineCheck({
  id: 'gateway-exposed',
  title: 'Gateway management from the internet',
  severity: 'high',
  thresholds: { ports: [22, 443, 8443] },
  rule: ({ ports }) =>
    `One of your policies or rules opens the gateway's own TCP port ${ports.join(' or ')} to the whole internet.`,
  needs: { firewall },
  *judge({ firewall }, { thresholds, command }) {
    for (const rule of allowingAnyone(firewall)) {
      const { from, to, ports } = rule;
      if (from !== 'external' || to !== 'gateway') continue;
      // A rule for every address and port is `firewall-allow-all`'s finding.
      if (!carriesTcp(rule) || allowsEverything(rule) || isForMulticast(rule)) continue;
      const ranges = ports?.flatMap(portRanges);
      const open = thresholds.ports.filter(
        (port) => ranges?.some(([first, last]) => first <= port && port <= last) ?? true,
      );
      if (open.length === 0) continue;
      yield {
        subject: rule.name,
        detail: `It opens the gateway's management to the internet, on port ${open.join(' and ')}.`,
        fix: disabling(rule, command),
      };
    }
  },
});

const shadowedBlock = defineCheck({
  id: 'firewall-shadowed-block',
  title: 'Firewall blocks with no effect',
  severity: 'medium',
  rule: 'One of your blocking policies or rules never applies, because an earlier one allows all of its traffic.',
  needs: { firewall },
  *judge({ firewall }, { command }) {
    const rules = customRules(firewall);
    for (const rule of rules.filter(({ allows }) => !allows)) {
      const shadow = shadowOf(rule, rules);
      if (!shadow?.allows) continue;
      yield {
        subject: rule.name,
        detail: `It blocks nothing, since ${shadow.name} comes first and allows the same traffic (${rule.chain}).`,
        fix: `Move it up: ${command`firewall ${rule.kind} move ${rule} --before ${shadow}`}`,
      };
    }
  },
});

export const firewallChecks = [allowAll, gatewayExposed, shadowedBlock];
