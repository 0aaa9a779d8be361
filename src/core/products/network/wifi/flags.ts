// The flags of `wifi create` and `wifi update`.
import * as z from 'zod';
import { flag } from '../../../resources/edits.ts';
import { oneOrMore } from '../../../resources/one-or-more.ts';
import { oneLine, secret } from '../../../tool/inputs.ts';
import { object } from '../../../unifi/decode/fields.ts';
import { enabled, text, yesNo } from '../flags.ts';

const SECURITY = {
  open: 'OPEN',
  wpa2: 'WPA2_PERSONAL',
  wpa3: 'WPA3_PERSONAL',
  'wpa2-wpa3': 'WPA2_WPA3_PERSONAL',
  'wpa2-enterprise': 'WPA2_ENTERPRISE',
  'wpa3-enterprise': 'WPA3_ENTERPRISE',
  'wpa2-wpa3-enterprise': 'WPA2_WPA3_ENTERPRISE',
};

const securities = Object.keys(SECURITY) as (keyof typeof SECURITY)[];

/** JSON and YAML give these as numbers. */
const band = z.preprocess(String, z.enum(['2.4', '5', '6']));

export const wifiFlags = {
  name: flag(z.string().min(1).describe('The SSID'), 'name'),
  enabled,
  passphrase: flag(
    secret('The Wi-Fi password, of 8 to 63 characters', oneLine.min(1)),
    'securityConfiguration.passphrase',
  ),
  security: flag(z.enum(securities).describe('How clients authenticate'), (security) => ({
    'securityConfiguration.type': SECURITY[security],
  })),
  network: flag(
    text('The network that its clients join: name or id. Required if it is open'),
    (networkId) => ({
      network: { type: 'SPECIFIC', networkId },
    }),
  ),
  hidden: flag(yesNo('Hide the SSID'), 'hideName'),
  isolated: flag(yesNo('Keep its clients from reaching each other'), 'clientIsolationEnabled'),
  bands: flag(oneOrMore(band, 'The bands that it is broadcast on, in GHz: 2.4, 5, 6'), (bands) => ({
    broadcastingFrequenciesGHz: [...new Set(bands)].map(Number).sort((a, b) => a - b),
  })),
  guest: flag(
    yesNo('Make it a guest hotspot, behind the guest portal'),
    (on, { hotspotConfiguration }) => {
      const isPortal = object(hotspotConfiguration).type === 'CAPTIVE_PORTAL';
      return on === isPortal
        ? {}
        : { hotspotConfiguration: on ? { type: 'CAPTIVE_PORTAL' } : null };
    },
  ),
  radius: flag(
    text('The RADIUS profile of an enterprise network: name or id'),
    'securityConfiguration.radiusConfiguration.profileId',
  ),
  speed_limit: flag(text('The speed limit of each client: name or id'), 'classic.usergroup_id'),
  ap_group: flag(
    oneOrMore(z.string().trim().min(1), 'The AP groups that broadcast it: names or ids'),
    'classic.ap_group_ids',
  ),
};
