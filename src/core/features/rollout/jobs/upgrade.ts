// Firmware upgrades: which of a site's devices get one, and what came of each.
import {
  outageOf,
  rereadDevice,
  type SiteDevice,
  siteDevices,
  stateOf,
} from '../../../products/network/devices/devices.ts';
import { requireClassic } from '../../../products/network/site.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { isDowngrade } from '../../../unifi/firmware.ts';
import { isAdopted, isGateway } from '../../../unifi/gateway.ts';
import type { DeviceRole } from '../../../unifi/role.ts';
import { Topology } from '../../../unifi/topology.ts';
import { listed } from '../../../util/choose.ts';
import { compareVersions, isVersion, parseVersion } from '../../../util/identifiers.ts';
import { isModel } from '../../inventory/versions.ts';
import { unplannedCall } from '../call-step.ts';
import type { SiteSurvey } from '../survey.ts';
import type { Readiness, RolloutJob, StepObservation } from './job.ts';
import { upgradeStages } from './upgrade-order.ts';

interface Upgrade {
  mac: string;
  from: string | null;
  to: string;
  /** The MACs of the devices that depend on it. One that is offline may not report its uplink. */
  behind: string[];
  /** Set where the plan showed this step as a downgrade. */
  downgrade?: true;
}

interface UpgradeFilter {
  model?: string | undefined;
  kind?: DeviceRole[] | undefined;
  firmware_below?: string | undefined;
  include_gateways?: boolean | undefined;
  allow_downgrade?: boolean | undefined;
}

// A device on firmware that its controller dislikes is connected, and most in need of an upgrade.
const takesCommands = ({ state }: SiteDevice) =>
  state === 'ONLINE' || state === 'FIRMWARE_MISMATCH';

const deviceName = ({ name, macAddress }: SiteDevice) => name ?? macAddress ?? '(unnamed)';

export async function surveyUpgrades(place: SiteContext, filter: UpgradeFilter) {
  await requireClassic(place, 'upgrading devices');
  const devices = (await siteDevices(place))
    .filter(isAdopted)
    // The controller's own order is not stable, and the plan's id must be.
    .sort((one, other) => ((one.macAddress ?? '') < (other.macAddress ?? '') ? -1 : 1));

  const skipped: SiteSurvey['skipped'] = [];
  const wanted: SiteDevice[] = [];
  for (const device of devices.filter((one) => matches(one, filter))) {
    // Nothing is on offer to a device that is offline, however old its firmware.
    if (takesCommands(device) && !device.hasFirmwareOffer) continue;
    const reason = obstacle(device, filter);
    if (reason) skipped.push({ name: deviceName(device), reason });
    else wanted.push(device);
  }

  const topology = new Topology(wanted.length > 0 ? devices : []);
  const steps = upgradeStages(topology, wanted).flatMap((together, stage) =>
    together.map((device) => {
      const { macAddress, firmwareVersion: from, availableFirmwareVersion } = device;
      const [name, mac, to] = [
        deviceName(device),
        macAddress ?? '',
        availableFirmwareVersion ?? '',
      ];
      const behind = topology.dependants(device).flatMap((one) => one.macAddress ?? []);
      const data: Upgrade = { mac, from, to, behind };
      if (isDowngrade(from, to)) data.downgrade = true;
      const verb = data.downgrade ? 'Downgrade' : 'Upgrade';
      const summary = `${verb} ${name} from ${from ?? 'an unknown version'} to ${to}`;
      return { stage, change: { name, summary, data } };
    }),
  );
  const gatewayMac = devices.find(isGateway)?.macAddress ?? null;
  return { steps, skipped, gatewayMac } satisfies SiteSurvey;
}

function matches(device: SiteDevice, { model, kind, firmware_below }: UpgradeFilter): boolean {
  const version = device.firmwareVersion ?? '';
  return (
    isModel(device, model) &&
    (kind?.includes(device.role) ?? true) &&
    (firmware_below === undefined ||
      (parseVersion(version) !== null && compareVersions(version, firmware_below) < 0))
  );
}

function obstacle(device: SiteDevice, filter: UpgradeFilter): string | undefined {
  const { firmwareVersion: from, availableFirmwareVersion: to } = device;
  if (!takesCommands(device)) return `It is ${stateOf(device)}.`;
  if (isDowngrade(from, to) && !filter.allow_downgrade) {
    return `Going from ${from} to ${to} is a downgrade, which needs --allow-downgrade.`;
  }
  if (isGateway(device) && !filter.include_gateways) return 'A gateway needs --include-gateways.';
  if (device.macAddress === null) return 'The controller gives no MAC for it.';
  if (parseVersion(to ?? '') === null) {
    return 'The controller does not say which version it offers.';
  }
  return undefined;
}

export const UPGRADE_TOOL = 'upgrade_device';

export const upgradeJob: RolloutJob<Upgrade> = {
  toolOf: () => UPGRADE_TOOL,

  async prepare({ place, data: { mac, to, behind, downgrade } }): Promise<Readiness> {
    const devices = await siteDevices(place);
    const device = devices.find(({ macAddress }) => macAddress === mac);
    if (!device) return { status: 'obsolete', detail: 'It is no longer at this site.' };
    if (device.state === 'UPDATING')
      return { status: 'blocked', detail: 'It is updating already.' };
    if (!takesCommands(device)) return { status: 'obsolete', detail: `It is ${stateOf(device)}.` };
    if (isVersion(device.firmwareVersion, to))
      return { status: 'done', detail: `Already on ${to}.` };
    const offered = device.hasFirmwareOffer ? device.availableFirmwareVersion : null;
    if (!isVersion(offered, to)) {
      return {
        status: 'obsolete',
        detail: `It is now offered ${offered ?? 'nothing'}, not ${to}.`,
      };
    }
    if (isDowngrade(device.firmwareVersion, to) && !downgrade) {
      return {
        status: 'obsolete',
        detail: `It runs ${device.firmwareVersion}, so ${to} is a downgrade.`,
      };
    }

    const cabled = new Set(new Topology(devices).dependants(device));
    const dependants = devices.filter(
      (one) => cabled.has(one) || behind.includes(one.macAddress ?? ''),
    );
    const busy = dependants.filter(({ state }) => state === 'UPDATING').map(deviceName);
    if (busy.length > 0) {
      return { status: 'blocked', detail: `It would cut off ${listed(busy)}, which is updating.` };
    }
    const outage = outageOf([device, ...dependants], 0);
    const input = { device_id: mac, to_version: to, ...(downgrade && { allow_downgrade: true }) };
    return { status: 'ready', call: unplannedCall(UPGRADE_TOOL, input, place), outage };
  },

  async observe({ place, data: { mac, to } }, secondsSinceSent): Promise<StepObservation> {
    const device = await rereadDevice(place, mac);
    const { firmwareVersion: version, uptimeSec } = device;
    if (!takesCommands(device)) return { status: 'working', detail: `It is ${stateOf(device)}.` };
    if (isVersion(version, to)) {
      const status = device.state === 'ONLINE' ? 'done' : 'working';
      return { status, detail: `It is ${stateOf(device)} on ${to}.` };
    }
    // A device stays online while it downloads, so only a restart shows that the attempt is over.
    const old = version ?? 'an unknown version';
    return typeof uptimeSec === 'number' && uptimeSec <= secondsSinceSent
      ? { status: 'failed', detail: `It came back on ${old}, without the new firmware.` }
      : { status: 'unchanged', detail: `It has not begun, and is on ${old}.` };
  },
};
