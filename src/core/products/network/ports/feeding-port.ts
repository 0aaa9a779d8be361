import type { SiteContext } from '../../../tool/context.ts';
import { invalid, UnifiError } from '../../../util/errors.ts';
import { compact } from '../../../util/lists.ts';
import { siteDevices } from '../devices/devices.ts';
import { chooseAddressed, requireClassic } from '../site.ts';

/** The switch port that an access point is plugged into or, if it is offline, last was. */
export async function feedingPort(context: SiteContext, query: string) {
  await requireClassic(context, "finding an access point's switch port");
  const devices = await siteDevices(context);
  const device = await chooseAddressed(context, 'device', devices, query);
  const { label, role, state, uplinkMacAddress: mac, uplinkPortIdx: index } = device;
  // A forgotten --port must never cut the power to a whole switch.
  if (role !== 'ap') {
    throw invalid(`${label} is no access point, so a port is needed.`, 'Add --port NUMBER.');
  }
  if (
    typeof mac !== 'string' ||
    typeof index !== 'number' ||
    index < 1 ||
    !devices.some(({ macAddress }) => macAddress === mac)
  ) {
    throw new UnifiError('unsupported', `The controller knows of no port that feeds ${label}.`, {
      hint: "It may be meshed, or on another maker's switch. Try `unifi device restart`.",
    });
  }
  const stale =
    state === 'OFFLINE' && `${label} is offline. This is the port where it was last seen.`;
  return { device_id: mac, index, notes: compact(stale) };
}
