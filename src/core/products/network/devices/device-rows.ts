import { type Place, siteOf } from '../../../resources/place.ts';
import { classicSitePath } from '../../../unifi/api-router.ts';
import { classicDevice } from '../../../unifi/decode/classic.ts';
import { isAdopted } from '../../../unifi/gateway.ts';
import type { JsonObject } from '../../../util/values.ts';

/** The classic API's rows, whole, for the devices that the site has adopted. */
export async function adoptedDeviceRows(place: Place): Promise<JsonObject[]> {
  const path = `${classicSitePath(siteOf(place))}/stat/device`;
  return (await place.api.classic.rows({ path })).filter((row) => isAdopted(classicDevice(row)));
}
