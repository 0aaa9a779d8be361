import type { SiteContext } from '../../../tool/context.ts';
import { classicDevice } from '../../../unifi/decode/classic.ts';
import type { Device } from '../../../unifi/model.ts';
import { orElse } from '../../../util/errors.ts';
import { chooseAddressed, siteRows } from '../site.ts';

/** By MAC, and by id where only the Integration API answers. */
export type DeviceNames = ReadonlyMap<string | null, string>;

/** A site's devices from its shortest list, which has little but their names and MACs. */
async function briefDevices(context: SiteContext): Promise<Device[]> {
  const { api, site } = context;
  if (!(await api.capabilities()).classic) return (await api.devices(site)).data;
  return (await siteRows(context, '/stat/device-basic')).map(classicDevice);
}

/** Empty if the devices cannot be read, which is no reason to fail a list of something else. */
export async function deviceNames(context: SiteContext): Promise<DeviceNames> {
  const names = new Map<string | null, string>();
  for (const { id, macAddress, name } of await orElse(briefDevices(context), [])) {
    if (name !== null) names.set(id, name).set(macAddress, name);
  }
  names.delete(null);
  return names;
}

/** The device that a person means, for a read that needs only its MAC. */
export const chooseDevice = async (context: SiteContext, query: string) =>
  chooseAddressed(context, 'device', await briefDevices(context), query);
