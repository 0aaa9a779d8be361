import { flag } from '../../../resources/edits.ts';
import { defineResource } from '../../../resources/resource.ts';
import { classicSchema } from '../classic-schema.ts';
import { name, yesNo } from '../flags.ts';
import { refuseIfWifiUses } from '../groups/wifi-use.ts';
import { onSite } from '../modules.ts';
import { requireSecrets, serverFlags } from './servers.ts';

export const radiusProfiles = defineResource({
  ...onSite,
  names: ['radius_profile', 'radius_profiles'],
  nouns: ['RADIUS profile', 'RADIUS profiles'],
  tags: ['802.1X', 'enterprise', 'authentication'],
  integration: { path: '/radius/profiles', since: '10', filterSince: '10', listOnly: true },
  classic: { path: '/rest/radiusprofile' },
  section: 'radius_profiles',
  // The Integration API lists a profile by what the classic API calls its `external_id`.
  naming: { names: ['name', 'external_id'] },
  secrets: [
    ...['auth_servers.x_secret', 'acct_servers.x_secret'],
    ...['x_client_private_key', 'x_client_private_key_password'],
  ],
  list: { description: "List a site's RADIUS profiles." },
  get: { description: 'Show one RADIUS profile, with its servers.' },
  write: {
    classicSchema: () => classicSchema('radiusprofile'),
    flags: {
      name,
      ...serverFlags,
      assigned_vlans: flag(yesNo('Let the server choose the VLAN of each client'), (on) => ({
        vlan_enabled: on,
        vlan_wlan_mode: on ? 'optional' : 'disabled',
      })),
    },
    required: ['name'],
    check: requireSecrets,
    veto: refuseIfWifiUses('radiusprofile_id'),
    create: { description: 'Create a RADIUS profile, for enterprise Wi-Fi and 802.1X ports.' },
    update: { description: "Change a RADIUS profile's servers or shared secret." },
    remove: { description: 'Delete a RADIUS profile.' },
  },
});
