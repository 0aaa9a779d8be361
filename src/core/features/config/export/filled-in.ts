// The classic fields that a controller fills in by itself. An export leaves out those that still
// have that value, since they say nothing about the site.
import type { JsonObject } from '../../../util/values.ts';

export const FILLED_IN: Record<string, JsonObject> = {
  networks: {
    'classic.networkgroup': 'LAN',
    'classic.is_nat': true,
    'classic.dhcpdv6_start': '::2',
    'classic.dhcpdv6_stop': '::7d1',
    'classic.dhcpdv6_leasetime': 86400,
    'classic.ipv6_ra_preferred_lifetime': 14400,
  },
  wifi: {
    'classic.dtim_mode': 'default',
    'classic.dtim_ng': 1,
    'classic.dtim_na': 3,
    'classic.dtim_6e': 3,
    'classic.minrate_setting_preference': 'auto',
    'classic.minrate_ng_data_rate_kbps': 1000,
    'classic.minrate_na_data_rate_kbps': 6000,
    'classic.iapp_enabled': true,
    'classic.wpa_enc': 'ccmp',
    'classic.radiusprofile_id': 'Default',
    'classic.ap_group_mode': 'all',
  },
};
