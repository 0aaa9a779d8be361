import { listed } from '../../../util/choose.ts';
import { groupBy } from '../../../util/lists.ts';
import { defineCheck } from '../../findings/check.ts';
import type { FixCommand } from '../../findings/fix-command.ts';
import type { SiteRadio } from '../site-network.ts';
import { network, wirelessClients } from '../sources.ts';
import { isWeak, WEAK_BELOW_DBM, weakLevels } from './signal.ts';

export const weakCoverage = defineCheck({
  id: 'weak-coverage',
  title: 'Wi-Fi coverage',
  severity: 'medium',
  thresholds: { clients: 3, percent: 40, levels: WEAK_BELOW_DBM },
  rule: ({ clients, percent, levels }) =>
    `At least ${clients} of an access point's clients, and ${percent}% of them, have a signal below ${weakLevels(levels)}.`,
  needs: { network, wirelessClients },
  *judge({ network, wirelessClients }, { thresholds, command }) {
    for (const [apMac, clients] of groupBy(wirelessClients, (client) => client.apMac)) {
      if (clients.length < thresholds.clients) continue;
      const ap = network.topology.withMac(apMac);
      if (ap?.offline) continue;
      const weak = clients.filter(isWeak).flatMap(({ signalDbm }) => signalDbm ?? []);
      const unmeasured = clients.filter((client) => isWeak(client) === undefined).length;
      const isEnough = (count: number) =>
        count >= thresholds.clients && 100 * count >= thresholds.percent * clients.length;
      if (!ap) {
        yield { unchecked: 'Some Wi-Fi clients name no known access point.' };
      } else if (isEnough(weak.length)) {
        yield {
          subject: ap.label,
          devices: [apMac],
          detail: `${weak.length} of its ${clients.length} clients have a weak signal, down to ${Math.min(...weak)} dBm.`,
          fix: `Add or move an access point towards them. First see whether its power is turned down: ${command`radio list ${ap.word}`}`,
        };
      } else if (isEnough(weak.length + unmeasured)) {
        yield { unchecked: `Too few clients of ${ap.label} report a signal.` };
      }
    }
  },
});

export const crowdedChannel = defineCheck({
  id: 'crowded-channel',
  title: 'Wi-Fi interference',
  severity: 'medium',
  // Airtime is one reading, and a single download can fill it. So only others' use is judged.
  thresholds: { percent: 50 },
  rule: ({ percent }) =>
    `Other transmitters take ${percent}% or more of a radio's airtime. Radios on one channel are one finding.`,
  needs: { network },
  *judge({ network }, { thresholds, command }) {
    for (const { label, role, state, radios } of network.devices) {
      const isSilent = role === 'ap' && state === 'ONLINE' && radios.length === 0;
      if (isSilent) yield { unchecked: `${label} reports no running radio.` };
    }
    const crowded: SiteRadio[] = [];
    for (const radio of network.radios) {
      if (!radio.airtime || !radio.band || !radio.channel) {
        yield { unchecked: `${radio.device.label} reports no plausible airtime.` };
      } else if (radio.airtime.others >= thresholds.percent) crowded.push(radio);
    }
    crowded.sort((one, other) => othersOf(other) - othersOf(one));
    for (const [subject, radios] of groupBy(
      crowded,
      (one) => `${one.band} GHz channel ${one.channel}`,
    )) {
      const shares = radios.map((radio) => `${othersOf(radio)}% at ${radio.device.label}`);
      yield {
        subject,
        devices: radios.map(({ device }) => device.macAddress),
        detail: `Other transmitters take much of the airtime: ${listed(shares)}.`,
        fix: retune(radios[0] as SiteRadio, network.topology.devices, command),
      };
    }
  },
});

const othersOf = ({ airtime }: Pick<SiteRadio, 'airtime'>) => airtime?.others ?? 0;

/** Channels that need no radar detection and, at up to 40 MHz (20 on 2.4 GHz), do not overlap. */
const SAFE_CHANNELS: Record<string, number[]> = { '2.4': [1, 6, 11], '5': [36, 44], '6': [37, 53] };

/** Suggests the safe channel that the site's other radios find quietest, and then use least. */
function retune(radio: SiteRadio, devices: SiteRadio['device'][], command: FixCommand): string {
  const { device, band, channel, widthMhz } = radio;
  const peers = devices.flatMap(({ radios }) => radios).filter((peer) => peer.band === band);
  const load = (candidate: number) => {
    const there = peers.filter((peer) => peer.channel === candidate);
    return Math.max(0, ...there.map(othersOf)) + there.length;
  };
  const [best] = (SAFE_CHANNELS[band ?? ''] ?? [])
    .filter((candidate) => Math.abs(candidate - (channel ?? 0)) > 4)
    .sort((one, other) => load(one) - load(other));
  if (!band || !best) return 'Move it to another channel.';
  const width = Math.min(widthMhz ?? 20, band === '2.4' ? 20 : 40);
  return `Try channel ${best}, ${width} MHz wide, at ${device.label}: ${command`radio update ${device.word} ${band} --channel ${best} --width ${width}`}`;
}

export const poorMesh = defineCheck({
  id: 'poor-mesh',
  title: 'Wireless links between devices',
  severity: 'medium',
  thresholds: { belowDbm: -70 },
  rule: ({ belowDbm }) => `A wireless uplink has a signal below ${belowDbm} dBm.`,
  needs: { network },
  *judge({ network }, { thresholds }) {
    for (const device of network.devices) {
      const { label, uplink } = device;
      if (uplink.type !== 'wireless') continue;
      if (uplink.signalDbm === null) {
        yield { unchecked: `${label} reports no signal for its mesh link.` };
      } else if (uplink.signalDbm < thresholds.belowDbm) {
        const parent = network.topology.parent(device)?.label ?? 'its parent';
        yield {
          subject: label,
          devices: [device.macAddress],
          detail: `Its mesh link to ${parent} has a signal of ${uplink.signalDbm} dBm, which slows all its clients.`,
          fix: `Cable it, or move it closer to ${parent}.`,
        };
      }
    }
  },
});
