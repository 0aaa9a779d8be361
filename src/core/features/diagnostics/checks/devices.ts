import { listed } from '../../../util/choose.ts';
import { counted } from '../../../util/counted.ts';
import { defineCheck } from '../../findings/check.ts';
import type { FixCommand } from '../../findings/fix-command.ts';
import type { DeviceReading } from '../device-readings.ts';
import { network } from '../sources.ts';
import { attachment, utcMinute } from '../wording.ts';

export const deviceOffline = defineCheck({
  id: 'device-offline',
  title: 'Offline devices',
  severity: 'high',
  rule: 'A device is offline. The offline devices behind it are part of the same finding.',
  needs: { network },
  *judge({ network: { devices, outages, topology } }, { command }) {
    for (const { label, state } of devices) {
      if (state === null) yield { unchecked: `${label} does not report its state.` };
    }
    for (const { cause, behind } of outages) {
      const parent = topology.parent(cause);
      const when = cause.lastSeenAt ? ` since ${utcMinute(cause.lastSeenAt)}` : '';
      const where = parent ? `, last on ${attachment(parent.label, cause.uplinkPortIdx)}` : '';
      const names = listed(behind.map(({ label }) => label));
      const cutOff = names && ` It cuts off ${counted(behind.length, 'device')}: ${names}.`;
      yield {
        subject: cause.label,
        devices: [cause.macAddress],
        detail: `Offline${when}${where}.${cutOff}`,
        fix: revival(cause, parent, command),
      };
    }
  },
});

function revival(device: DeviceReading, parent: DeviceReading | undefined, command: FixCommand) {
  if (device.role === 'gateway') return "Check the site's power and its internet line.";
  const port = parent?.ports.find(({ index }) => index === device.uplinkPortIdx);
  if (!parent || !port?.index) return 'Check its power and its uplink.';
  if (!port.enabled) {
    return `Its port is disabled. Enable it: ${command`port update ${parent.word} ${port.index} --enabled`}`;
  }
  return device.role === 'ap' && port.hasPoe
    ? `Check its cable, or cut its power for a moment: ${command`device power-cycle ${device.word}`}`
    : 'Check its power and its cable.';
}

export const poeBudget = defineCheck({
  id: 'poe-budget',
  title: 'Power supplied by switches',
  severity: 'high',
  thresholds: { mediumPercent: 80, highPercent: 90 },
  rule: ({ mediumPercent, highPercent }) =>
    `A switch supplies ${mediumPercent}% of its PoE budget or more. High from ${highPercent}%.`,
  needs: { network },
  *judge({ network }, { thresholds, command }) {
    for (const device of network.devices) {
      const { label, poeBudgetWatts: budget, poeUsedWatts: used } = device;
      // A switch without PoE gives no budget, or 0.
      if (!budget) continue;
      // A switch sheds load at its budget, so it cannot be far above it.
      if (used === null || used < 0 || used > 1.5 * budget) {
        yield { unchecked: `${label} reports no plausible PoE draw.` };
        continue;
      }
      const percent = (100 * used) / budget;
      if (percent < thresholds.mediumPercent) continue;
      yield {
        subject: label,
        devices: [device.macAddress],
        severity: percent < thresholds.highPercent ? 'medium' : 'high',
        detail: `It supplies ${used.toFixed(1)} W of its ${budget} W PoE budget (${Math.floor(percent)}%). At the limit, ports lose power.`,
        fix: `Move a powered device to another switch or an injector. See what each draws: ${command`port list ${device.word}`}`,
      };
    }
  },
});
