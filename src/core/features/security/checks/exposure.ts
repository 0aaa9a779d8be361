// What the internet can reach.
import { portRanges } from '../../../products/network/firewall/ports.ts';
import { defineCheck, type CheckVerdict } from '../../findings/check.ts';
import { hasGateway } from '../sources/devices.ts';
import { networks } from '../sources/networks.ts';
import {
  type OpenForward,
  openForwards,
  upnpEnabled,
  upnpLeases,
} from '../sources/port-forwards.ts';

/** TCP services that are attacked wherever they are found. */
const RISKY_SERVICES = Object.entries({
  FTP: 21,
  SSH: 22,
  Telnet: 23,
  SMB: 445,
  RTSP: 554,
  'SQL Server': 1433,
  MySQL: 3306,
  RDP: 3389,
  PostgreSQL: 5432,
  VNC: 5900,
  Redis: 6379,
  MongoDB: 27_017,
});

interface PortLimits {
  wellKnownBelow: number;
  adminPorts: number[];
}

function judgeForward(forward: OpenForward, limits: PortLimits, fix: string): CheckVerdict {
  const { name, protocol, port, host } = forward;
  const hostPort = forward.hostPort ?? port;
  // The inside port tells the service, since moving the outside one hides it from no scanner.
  const ranges = portRanges(hostPort);
  if (ranges.length === 0) return { unchecked: `${name} gives no ports that can be read.` };
  const reaches = (one: number) => ranges.some(([first, last]) => first <= one && one <= last);
  const services = RISKY_SERVICES.filter(([, one]) => protocol !== 'udp' && reaches(one));
  const isWellKnown =
    ranges.some(([first]) => first < limits.wellKnownBelow) || limits.adminPorts.some(reaches);
  const named = services.length > 0 ? ` (${services.map(([one]) => one).join(', ')})` : '';
  return {
    subject: name,
    severity: services.length > 0 ? 'high' : isWellKnown ? 'medium' : 'low',
    detail: `Port ${port ?? '?'}/${protocol.replace('_', '+')} is open to anyone, and leads to ${host}:${hostPort ?? '?'}${named}.`,
    fix,
  };
}

const exposedPort = defineCheck({
  id: 'exposed-port',
  title: 'Services open to the internet',
  severity: 'high',
  thresholds: { wellKnownBelow: 1024, adminPorts: [8080, 8443] },
  rule: ({ wellKnownBelow, adminPorts }) =>
    `A port forward or UPnP lease is open to the whole internet. High if it leads to ${RISKY_SERVICES.map(([name]) => name).join(', ')}; medium for ${adminPorts.join(', ')} and other ports below ${wellKnownBelow}; otherwise low.`,
  needs: { hasGateway, openForwards, upnpLeases },
  *judge({ hasGateway, openForwards, upnpLeases }, { thresholds, command }) {
    if (!hasGateway) return;
    for (const forward of openForwards) {
      const fix = `Limit who may connect: ${command`port-forward update ${forward} --from ADDRESS`}`;
      yield judgeForward(forward, thresholds, fix);
    }
    if (!upnpLeases) yield { unchecked: 'The UPnP leases could not be read.' };
    for (const lease of upnpLeases ?? []) {
      const fix = `UPnP opened it. Turn that off: ${command`setting update usg --set upnp_enabled=false`}`;
      yield judgeForward(lease, thresholds, fix);
    }
  },
});

const upnp = defineCheck({
  id: 'upnp',
  title: 'Automatic port opening (UPnP)',
  severity: 'medium',
  rule: 'UPnP is on.',
  needs: { hasGateway, upnpEnabled, networks },
  *judge({ hasGateway, upnpEnabled, networks }, { command }) {
    if (!hasGateway || upnpEnabled === false) return;
    yield upnpEnabled === null
      ? { unchecked: 'The settings do not say whether UPnP is on.' }
      : {
          subject: 'UPnP',
          detail: 'UPnP is on, so a device on the LAN can open ports to the internet by itself.',
          fix: networks.upnpOnWan
            ? 'Turn it off in UniFi Network, under Settings, Internet.'
            : `Turn it off: ${command`setting update usg --set upnp_enabled=false`}`,
        };
  },
});

const WEAK_ALGORITHMS = new Map([
  ['encryption 3des', '3DES'],
  ['hash md5', 'MD5'],
  ...[1, 2, 5].map((group) => [`dh_group ${group}`, `DH group ${group}`] as const),
]);

const weakVpn = defineCheck({
  id: 'weak-vpn',
  title: 'VPN encryption',
  severity: 'high',
  rule: `A VPN uses PPTP. Medium for an L2TP server, and for IPsec with ${[...WEAK_ALGORITHMS.values()].join(', ')}.`,
  needs: { hasGateway, networks },
  *judge({ hasGateway, networks }) {
    const fix = 'Replace it with WireGuard in UniFi Network, under Settings, VPN.';
    for (const { name: subject, type, algorithms } of hasGateway ? networks.vpns : []) {
      const weak = new Set(algorithms.flatMap((one) => WEAK_ALGORITHMS.get(one) ?? []));
      if (type === null) yield { unchecked: `${subject} does not give its kind of VPN.` };
      else if (type.startsWith('pptp')) {
        yield { subject, detail: 'It uses PPTP, whose encryption is broken.', fix };
      } else if (type === 'l2tp-server') {
        const detail = 'It uses L2TP, where every user holds the same key.';
        yield { subject, severity: 'medium', detail, fix };
      } else if (type === 'ipsec-vpn' && weak.size > 0) {
        yield {
          subject,
          severity: 'medium',
          detail: `It uses ${[...weak].join(' and ')}.`,
          fix: 'Choose AES, SHA-256 and DH group 14 or above at both ends, under Settings, VPN.',
        };
      }
    }
  },
});

export const exposureChecks = [exposedPort, upnp, weakVpn];
