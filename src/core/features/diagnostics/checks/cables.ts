// A damaged cable also drops its link and negotiates a low speed. Each cable is reported once, by
// the first of these checks that it fails.
import { defineCheck } from '../../findings/check.ts';
import type { FixCommand } from '../../findings/fix-command.ts';
import type { CableEnd } from '../device-readings.ts';
import type { CableRun } from '../site-network.ts';
import { network } from '../sources.ts';
import { figure, linkSpeed } from '../wording.ts';

const DAY_SECONDS = 86_400;
const GIGABIT = 1000;

const ERRORS = { errors: 100, percent: 0.001 };
/** Computers drop their link whenever they sleep, so their ports are allowed more. */
const DROPS = { uplinkPerDay: 12, clientPerDay: 48 };

const endsOf = ({ socket, feeds }: CableRun): CableEnd[] =>
  [socket?.port.link, feeds?.uplink].flatMap((end) => end ?? []);

/** The counts at each end that has plausible ones. */
const errorCounts = (cable: CableRun) =>
  endsOf(cable).flatMap(({ errors, packets }) =>
    errors !== null && packets !== null && errors >= 0 && errors <= packets
      ? { errors, percent: (100 * errors) / (packets || 1) }
      : [],
  );

const excessErrors = (cable: CableRun) =>
  errorCounts(cable).find(
    ({ errors, percent }) => errors >= ERRORS.errors && percent > ERRORS.percent,
  );

function dropRate({ socket }: CableRun) {
  const [drops, seconds] = [socket?.port.drops ?? null, socket?.device.uptimeSec ?? null];
  if (drops === null || seconds === null) return undefined;
  // Without the floor, two drops just after a restart would look like hundreds a day.
  return { drops, perDay: drops / Math.max(1, seconds / DAY_SECONDS) };
}

function excessDrops(cable: CableRun) {
  const rate = dropRate(cable);
  const limit = cable.feeds ? DROPS.uplinkPerDay : DROPS.clientPerDay;
  return rate && rate.perDay >= limit ? rate : undefined;
}

function isSlow({ socket, feeds }: CableRun): boolean {
  if (!feeds?.uplink.speedMbps) return false;
  const { speedMbps, maxSpeedMbps, fullDuplex } = feeds.uplink;
  const couldBeGigabit = (maxSpeedMbps ?? 0) >= GIGABIT && !socket?.port.isFastEthernet;
  return fullDuplex === false || (couldBeGigabit && speedMbps < GIGABIT);
}

function faultOf(cable: CableRun, evidence: string, command: FixCommand) {
  const { label, socket, feeds } = cable;
  const slow = feeds && isSlow(cable) ? ` It runs at only ${linkSpeed(feeds.uplink)}.` : '';
  const advice = 'Reseat or replace the cable, or try another port';
  return {
    subject: label,
    devices: [(feeds ?? socket?.device)?.macAddress ?? null],
    detail: `${feeds ? `The uplink of ${feeds.label}` : 'The link'} ${evidence}.${slow}`,
    fix: socket?.port.index
      ? `${advice}. Then check: ${command`port get ${socket.device.word} ${socket.port.index}`}`
      : `${advice}.`,
  };
}

export const badCable = defineCheck({
  id: 'bad-cable',
  title: 'Cable errors',
  severity: 'medium',
  thresholds: ERRORS,
  rule: ({ errors, percent }) =>
    `Either end of a live cable has counted ${errors} errors or more, in over ${percent}% of its packets.`,
  needs: { network },
  *judge({ network }, { command }) {
    for (const { label, role, state, ports } of network.devices) {
      const isSilent = role === 'switch' && state === 'ONLINE' && ports.length === 0;
      if (isSilent) yield { unchecked: `${label} reports no ports.` };
    }
    for (const cable of network.cables) {
      const found = excessErrors(cable);
      if (found) {
        const share = `${Number(found.percent.toPrecision(2))}% of its packets`;
        yield faultOf(cable, `has had ${figure(found.errors)} errors, in ${share}`, command);
      } else if (endsOf(cable).length > 0 && errorCounts(cable).length === 0) {
        yield { unchecked: `${cable.label} reports no plausible error counts.` };
      }
    }
  },
});

export const flappingPort = defineCheck({
  id: 'flapping-port',
  title: 'Unstable connections',
  severity: 'medium',
  thresholds: DROPS,
  rule: ({ uplinkPerDay, clientPerDay }) =>
    `Since its switch started, a port has lost its link ${clientPerDay} times a day, or ${uplinkPerDay} if it feeds a UniFi device.`,
  needs: { network },
  *judge({ network }, { command }) {
    for (const cable of network.cables) {
      const found = excessDrops(cable);
      if (found && !excessErrors(cable)) {
        const evidence = `has dropped ${figure(found.drops)} times since the switch started, about ${figure(found.perDay)} a day`;
        yield faultOf(cable, evidence, command);
      } else if (cable.socket?.device.role === 'switch' && !dropRate(cable)) {
        yield { unchecked: `${cable.socket.device.label} does not count link drops.` };
      }
    }
  },
});

export const slowUplink = defineCheck({
  id: 'slow-uplink',
  title: 'Speed of links between devices',
  severity: 'medium',
  rule: "A device's wired uplink is half duplex, or below 1 Gbit/s though its port can do more.",
  needs: { network },
  *judge({ network }, { command }) {
    for (const { label, role, state, uplink } of network.devices) {
      const needsUplink = (role === 'switch' || role === 'ap') && state === 'ONLINE';
      if (needsUplink && uplink.type === null) yield { unchecked: `${label} reports no uplink.` };
    }
    for (const cable of network.cables) {
      const { feeds } = cable;
      if (!feeds || excessErrors(cable) || excessDrops(cable)) continue;
      const { speedMbps, maxSpeedMbps } = feeds.uplink;
      if (isSlow(cable)) {
        yield faultOf(cable, 'is slower than its port allows', command);
      } else if (!speedMbps || (speedMbps < GIGABIT && maxSpeedMbps === null)) {
        yield { unchecked: `${feeds.label} does not report its uplink's speed and limit.` };
      }
    }
  },
});
