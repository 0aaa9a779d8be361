// The checks on one client's own connection.
import type { DetailedClient } from '../../../unifi/model.ts';
import { defineCheck } from '../../findings/check.ts';
import type { FixCommand } from '../../findings/fix-command.ts';
import { givenSource } from '../../findings/source.ts';
import type { SiteNetwork } from '../site-network.ts';
import { network } from '../sources.ts';
import { attachment, linkSpeed, utcMinute } from '../wording.ts';
import { isWeak, WEAK_BELOW_DBM, weakLevels } from './signal.ts';

export type DiagnosedClient = DetailedClient & { connected: boolean; label: string };

export const client = givenSource<DiagnosedClient>('the client');

const wordFor = ({ macAddress }: DiagnosedClient) => ({ name: null, id: macAddress });
const isOnWifi = ({ connected, type }: DiagnosedClient) => connected && type === 'WIRELESS';

function attachedTo({ topology }: SiteNetwork, client: DiagnosedClient) {
  const device = topology.withMac(client.uplinkMacAddress);
  const port = device?.ports.find(({ index }) => index === client.uplinkPortIdx);
  return { device, port: client.type === 'WIRED' ? port : undefined };
}

export const clientOffline = defineCheck({
  id: 'client-offline',
  title: 'Connection',
  severity: 'high',
  rule: 'The client is blocked, or is not connected though its switch or access point is online.',
  needs: { client, network },
  *judge({ client, network }, { command }) {
    const subject = client.label;
    if (client.blocked) {
      const fix = `If that is a mistake, unblock it: ${command`client unblock ${wordFor(client)}`}`;
      yield { subject, detail: 'It is blocked.', fix };
      return;
    }
    const { device } = attachedTo(network, client);
    if (client.connected && !device && ['WIRED', 'WIRELESS'].includes(client.type ?? '')) {
      yield {
        unchecked: `${subject} is on no known switch or access point, so its path is incomplete.`,
      };
    }
    // An offline switch or access point is the cause, and `device-offline` reports it.
    if (client.connected || device?.offline) return;
    const when = client.lastSeenAt ? ` since ${utcMinute(client.lastSeenAt)}` : '';
    const where = device ? `, last on ${attachment(device.label, client.uplinkPortIdx)}` : '';
    const [state, fix] = reconnection(network, client, command);
    yield { subject, detail: `Not connected${when}${where}.${state}`, fix };
  },
});

function reconnection(
  network: SiteNetwork,
  client: DiagnosedClient,
  command: FixCommand,
): [state: string, fix: string] {
  const { device, port } = attachedTo(network, client);
  if (!device || !port?.index) {
    return [
      '',
      `Check that it is switched on and on site. See how it left: ${command`client history ${wordFor(client)}`}`,
    ];
  }
  if (!port.enabled) {
    return [
      ' That port is disabled.',
      `Enable it: ${command`port update ${device.word} ${port.index} --enabled`}`,
    ];
  }
  return port.link
    ? [
        ' That port has a link.',
        `Wake or restart it. See what is on the port now: ${command`port get ${device.word} ${port.index}`}`,
      ]
    : [' That port has no link.', 'Check its power and its cable.'];
}

export const noAddress = defineCheck({
  id: 'no-address',
  title: 'IP address',
  severity: 'high',
  rule: 'The client has given itself an address in 169.254.0.0/16, so DHCP did not answer it.',
  needs: { client },
  *judge({ client }, { command }) {
    if (!client.connected) return;
    const address = client.ipAddress ?? client.lastIpAddress;
    if (address?.startsWith('169.254.')) {
      yield {
        subject: client.label,
        detail: `It has given itself the address ${address}, so DHCP did not answer it.`,
        fix: `Check that its VLAN reaches a DHCP server with free addresses: ${command`network list`}`,
      };
    } else if (client.ipAddress === null) {
      yield { unchecked: `The controller knows no current address for ${client.label}.` };
    }
  },
});

export const weakSignal = defineCheck({
  id: 'weak-signal',
  title: 'Signal strength',
  severity: 'medium',
  thresholds: WEAK_BELOW_DBM,
  rule: (levels) => `The client's signal is below ${weakLevels(levels)}.`,
  needs: { client },
  *judge({ client }, { thresholds, command }) {
    if (!isOnWifi(client)) return;
    const weak = isWeak(client);
    if (weak === undefined) yield { unchecked: `${client.label} has no signal reading.` };
    if (!weak) return;
    yield {
      subject: client.label,
      detail: `Its signal is ${client.signalDbm} dBm. On ${client.band} GHz, anything below ${thresholds[client.band ?? '']} is weak.`,
      fix: `Move it closer to an access point. If a nearer one exists, make it choose again: ${command`client reconnect ${wordFor(client)}`}`,
    };
  },
});

export const highRetries = defineCheck({
  id: 'high-retries',
  title: 'Retransmissions',
  severity: 'low',
  // On a real site that works well, many 2.4 GHz clients are between 15% and 30%.
  thresholds: { percent: 35 },
  rule: ({ percent }) =>
    `Over ${percent}% of the frames to the client were sent again, though its signal is not weak.`,
  needs: { client },
  *judge({ client }, { thresholds, command }) {
    if (!isOnWifi(client) || isWeak(client)) return;
    const { label, retryPercent } = client;
    if (retryPercent === null || retryPercent > 100) {
      yield { unchecked: `${label} has no plausible count of retries.` };
    } else if (retryPercent > thresholds.percent) {
      yield {
        subject: label,
        detail: `Since it connected, ${retryPercent}% of the frames to it were sent again, which suggests interference near it.`,
        fix: `Try another band or channel. See what else is on the air: ${command`radio neighbours`}`,
      };
    }
  },
});

export const slowLink = defineCheck({
  id: 'slow-link',
  title: 'Cable speed',
  severity: 'low',
  // Many printers, tills and cameras have only 100 Mbit/s ports.
  thresholds: { belowMbps: 100 },
  rule: ({ belowMbps }) => `The client's cable runs below ${belowMbps} Mbit/s, or at half duplex.`,
  needs: { client, network },
  *judge({ client, network }, { thresholds }) {
    if (!client.connected || client.type !== 'WIRED') return;
    const link = attachedTo(network, client).port?.link ?? {
      speedMbps: client.downloadLinkMbps,
      fullDuplex: null,
    };
    if (!link.speedMbps) {
      yield { unchecked: `${client.label} has no link speed.` };
    } else if (link.speedMbps < thresholds.belowMbps || link.fullDuplex === false) {
      yield {
        subject: client.label,
        detail: `Its cable runs at only ${linkSpeed(link)}.`,
        fix: 'Unless it is asleep, replace its cable, and set its adapter to negotiate its speed.',
      };
    }
  },
});
