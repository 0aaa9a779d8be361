// Whether guests and devices are kept from the other networks.
import { listed } from '../../../util/choose.ts';
import { defineCheck, type Severity } from '../../findings/check.ts';
import { isNamedForGuests, lanOf, type NetworkRole, roleOfLan } from '../network-roles.ts';
import { reach } from '../reachability.ts';
import { firewall, hasLocalTrafficRules } from '../sources/firewall.ts';
import { networks, wifis } from '../sources/networks.ts';
import { disabling } from './firewall.ts';

const isolationCheck = (
  role: NetworkRole,
  about: { id: string; title: string; severity: Severity; rule: string },
) =>
  defineCheck({
    ...about,
    needs: { networks, wifis, firewall, hasLocalTrafficRules },
    *judge({ networks, wifis, firewall, hasLocalTrafficRules }, { command }) {
      if (!firewall) return;
      const having = (wanted: NetworkRole) =>
        networks.lans.filter((lan) => lan.routed && roleOfLan(lan, wifis) === wanted);
      for (const lan of having(role)) {
        const paths = having('trusted').map((to) => ({ to, found: reach(lan, to, firewall) }));
        const open = paths.flatMap(({ to, found }) =>
          found !== 'unknown' && found.open ? { to, through: found.through } : [],
        );
        if (paths.some(({ found }) => found === 'unknown')) {
          yield {
            unchecked: `A network's zone or subnet is not given, so ${lan.name} was not traced.`,
          };
        }
        if (open.length === 0) continue;
        const rule = open.find(({ through }) => through)?.through;
        if (!rule && hasLocalTrafficRules) {
          yield { unchecked: `A traffic rule may isolate ${lan.name}, and those are not traced.` };
          continue;
        }
        const cause = rule ? `${rule.name} allows it` : 'nothing blocks it';
        yield {
          subject: lan.name,
          detail: `It can reach ${listed(open.map(({ to }) => to.name))} on every port: ${cause}.`,
          fix: rule
            ? disabling(rule, command)
            : `Isolate it: ${command`network update ${lan} --isolated`}`,
        };
      }
    },
  });

const guestIsolation = isolationCheck('guest', {
  id: 'guest-not-isolated',
  title: 'Separation of guest networks',
  severity: 'high',
  rule: "A guest network can reach another on every port. It is one by its purpose, its name, or having only guests' Wi-Fi.",
});

const deviceIsolation = isolationCheck('device', {
  id: 'devices-not-isolated',
  title: 'Separation of cameras and smart devices',
  severity: 'medium',
  rule: 'A network named for IoT or cameras can reach another on every port.',
});

const guestWifiOnLan = defineCheck({
  id: 'guest-wifi-on-lan',
  title: 'Separation of guest Wi-Fi',
  severity: 'high',
  rule: "A Wi-Fi network named for guests is no hotspot, and joins a network that is not for guests: the default one, one for IoT or cameras, or one that others' Wi-Fi uses.",
  needs: { wifis, networks },
  *judge({ wifis, networks: { lans } }, { command }) {
    for (const wifi of wifis.filter((one) => isNamedForGuests(one) && !one.isHotspot)) {
      const lan = lanOf(wifi, lans);
      if (!lan) yield { unchecked: `The network of ${wifi.name} is not listed.` };
      else if (roleOfLan(lan, wifis) !== 'guest') {
        yield {
          subject: wifi.name,
          detail: `Its clients join ${lan.name}, which is not a guest network.`,
          fix: `Move it to an isolated network: ${command`wifi update ${wifi} --network NETWORK`}`,
        };
      }
    }
  },
});

export const isolationChecks = [guestIsolation, guestWifiOnLan, deviceIsolation];
