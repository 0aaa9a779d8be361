import * as z from 'zod';
import type { SiteContext } from '../../../tool/context.ts';
import { follow, waitInputs, waitSeconds } from '../../../tool/follow.ts';
import { onlyStep, type Verification } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { warningFields } from '../../../tool/warnings.ts';
import { classicCommand } from '../../../unifi/api-router.ts';
import { isDowngrade } from '../../../unifi/firmware.ts';
import { UnifiError } from '../../../util/errors.ts';
import { isVersion, parseVersion } from '../../../util/identifiers.ts';
import {
  type Addressed,
  chooseAddressed,
  classicOnly,
  onSite,
  requireClassic,
  send,
  sending,
} from '../site.ts';
import {
  deviceInput,
  outageOf,
  outageWarnings,
  requireOnline,
  rereadDevice,
  type SiteDevice,
  siteDevices,
  stateOf,
  withDependants,
} from './devices.ts';

interface Upgrade {
  name: string;
  mac: string;
  from: string | null;
  /** Null where the controller offers an upgrade and does not say to what. */
  to: string | null;
}

export const upgradeDevice = defineTool({
  ...onSite,
  name: 'upgrade_device',
  tier: 'destructive',
  description:
    'Install the firmware that the controller offers for one device, which restarts it. It is only accepted until wait sees the device back online on the new version.',
  tags: ['firmware', 'update', 'flash', 'patch', 'AP', 'switch', 'gateway'],
  ...classicOnly,
  input: {
    device_id: deviceInput,
    to_version: z
      .string()
      .trim()
      .refine((version) => parseVersion(version) !== null, 'expected a version such as 6.7.31')
      .optional()
      .describe('Refuse unless this is the version on offer'),
    allow_downgrade: z
      .boolean()
      .optional()
      .describe('Install the offer even if it is older than what the device runs'),
    ...waitInputs,
  },
  async plan({ device_id, to_version, allow_downgrade, ...waiting }, context) {
    await requireClassic(context, 'upgrading a device');
    const devices = await siteDevices(context);
    const device = await chooseAddressed(context, 'device', devices, device_id);
    const { label: name, macAddress: mac, firmwareVersion: from } = device;
    const done = to_version ? isVersion(from, to_version) : !device.hasFirmwareOffer;
    if (to_version && !done) requireOffered(device, to_version);
    // Nothing is on offer to a device that is offline, however old its firmware.
    requireOnline(device);
    const unchanged = { name, mac, from, to: from };
    if (done) return { steps: [], unchanged };

    const upgrade: Upgrade = { name, mac, from, to: device.availableFirmwareVersion };
    const isOlder = isDowngrade(from, upgrade.to);
    if (isOlder && !allow_downgrade) {
      const reason = `${name} runs ${from} and is offered ${upgrade.to}, which is a downgrade.`;
      const hint = 'To install it, add --allow-downgrade.';
      // A caller who named the version must not take "nothing to change" for having it.
      if (to_version) throw new UnifiError('conflict', reason, { hint });
      return { steps: [], unchanged, warnings: [`Skipped: ${reason} ${hint}`] };
    }
    const request = classicCommand(context.site, 'devmgr', 'upgrade', { mac });
    const step = sending(`${isOlder ? 'Downgrade' : 'Upgrade'} ${name}`, name, request, {
      result: upgrade,
      patience: waitSeconds(waiting),
    });
    const diff = [{ field: 'firmwareVersion', from, to: upgrade.to ?? 'the latest' }];
    const outage = outageOf(withDependants([device], devices), step.data.patience);
    return {
      steps: [{ ...step, diff }],
      outage,
      ...warningFields(outageWarnings(device, devices)),
    };
  },
  apply: (plan, context) => send(plan, context),
  verify: (plan, context, upgrade) =>
    follow(context, onlyStep(plan).data.patience, watcher(upgrade, context)),
  undo: 'A controller installs only the firmware that it offers, and as a rule it does not offer an older one.',
});

function requireOffered(device: Addressed<SiteDevice>, wanted: string): void {
  const offered = device.hasFirmwareOffer ? device.availableFirmwareVersion : null;
  if (isVersion(offered, wanted)) return;
  throw new UnifiError(
    'conflict',
    `${device.label} is offered ${offered ?? 'no named version'}, not ${wanted}.`,
    {
      hint: 'A controller installs only what it offers. Leave the version out to take that.',
      details: { offered_version: offered },
    },
  );
}

/** A device stays online for a while after the command, so the old version alone proves nothing. */
function watcher({ name, mac, from, to }: Upgrade, context: SiteContext) {
  let [wentAway, lastUptime] = [false, 0];
  return async (): Promise<Verification> => {
    const device = await rereadDevice(context, mac);
    const { firmwareVersion: actual, uptimeSec } = device;
    if (device.state !== 'ONLINE') {
      wentAway ||= device.state !== 'FIRMWARE_MISMATCH';
      return { status: 'accepted', detail: `${name} is ${stateOf(device)}.` };
    }
    if (to === null ? actual !== from : isVersion(actual, to)) {
      return { status: 'verified', detail: `${name} is online on ${actual}.` };
    }
    const uptime = typeof uptimeSec === 'number' ? uptimeSec : lastUptime;
    wentAway ||= uptime < lastUptime;
    lastUptime = uptime;
    if (!wentAway)
      return { status: 'accepted', detail: `${name} has not begun, and is on ${actual}.` };
    return {
      status: 'mismatch',
      detail: `${name} came back without the new firmware.`,
      mismatches: [{ field: 'firmwareVersion', expected: to, actual }],
    };
  };
}
