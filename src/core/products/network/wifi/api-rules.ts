// What consoles demand of a Wi-Fi network beyond the Integration API's spec.
import { listOfAll } from '../../../resources/collection.ts';
import type { ApiRules, DraftContext } from '../../../resources/write-spec.ts';
import { object, objects } from '../../../unifi/decode/fields.ts';
import { invalid } from '../../../util/errors.ts';
import { valueAt } from '../../../util/fields.ts';
import type { JsonObject } from '../../../util/values.ts';

const NATIVE = { type: 'NATIVE' };

export const wifiRules: ApiRules = {
  complete: async (wifi, draft) => ({
    ...fastRoaming(wifi),
    ...multiLink(wifi, draft),
    ...(await joinedNetworks(wifi, draft)),
  }),
  sendable(wifi) {
    const { mloEnabled, ...others } = wifi;
    return mloEnabled === false && !supportsMlo(wifi) ? others : wifi;
  },
  encode(wifi, { isBefore }) {
    const bands = wifi.broadcastingFrequenciesGHz;
    if (!isBefore('10.1.68') || !Array.isArray(bands)) return wifi;
    return { ...wifi, broadcastingFrequenciesGHz: bands.map(String) };
  },
};

/** A standard WPA network must say whether it has fast roaming, even if it has not. */
function fastRoaming({ type, securityConfiguration }: JsonObject): JsonObject {
  const {
    type: security,
    fastRoamingEnabled,
    wpa3FastRoamingEnabled,
  } = object(securityConfiguration);
  if (type !== 'STANDARD' || security === 'OPEN' || fastRoamingEnabled !== undefined) return {};
  return { 'securityConfiguration.fastRoamingEnabled': wpa3FastRoamingEnabled === true };
}

function supportsMlo({ securityConfiguration, broadcastingFrequenciesGHz: bands }: JsonObject) {
  const isWpa3 = String(object(securityConfiguration).type).startsWith('WPA3');
  return isWpa3 && Array.isArray(bands) && bands.length > 1;
}

/** The rule rests on one report, so a network on which the console itself has MLO is left alone. */
function multiLink(wifi: JsonObject, { current }: DraftContext): JsonObject {
  if (wifi.mloEnabled !== true || supportsMlo(wifi)) return {};
  if (current?.shown.mloEnabled === true && !supportsMlo(current.shown)) return {};
  throw invalid(
    'Multi-link operation (mloEnabled) needs WPA3 on at least two bands.',
    'Nothing was changed. Keep to those, or add --set mloEnabled=false.',
  );
}

/** Clients must be given a network, and the default one is NATIVE: its id is refused. */
async function joinedNetworks(wifi: JsonObject, { place }: DraftContext): Promise<JsonObject> {
  const keys = objects(object(wifi.securityConfiguration).presharedKeys);
  if (!wifi.network && keys.length === 0) return { network: NATIVE };
  const paths = [
    'network',
    ...keys.map((_, at) => `securityConfiguration.presharedKeys.${at}.network`),
  ];
  const idAt = (path: string) => valueAt(wifi, `${path}.networkId`);
  if (!paths.some(idAt)) return {};
  const native = (await listOfAll('networks', place)).find(isDefaultNetwork);
  const misnamed = paths.filter((path) => native && idAt(path) === native.id);
  return Object.fromEntries(misnamed.map((path) => [path, NATIVE]));
}

const isDefaultNetwork = (network: JsonObject) => network.default === true;
