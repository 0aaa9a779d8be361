// The accounts of the gateway's own RADIUS server.
import { flag } from '../../../resources/edits.ts';
import { defineResource } from '../../../resources/resource.ts';
import { oneLine, secret } from '../../../tool/inputs.ts';
import { invalid } from '../../../util/errors.ts';
import { classicSchema } from '../classic-schema.ts';
import { text, whole } from '../flags.ts';
import { onSite } from '../site.ts';

/** RFC 3580: a VLAN is assigned only together with Tunnel-Type VLAN and Tunnel-Medium-Type 802. */
const VLAN_TUNNEL = { tunnel_type: 13, tunnel_medium_type: 6 };

export const radiusUsers = defineResource({
  ...onSite,
  names: ['radius_user', 'radius_users'],
  nouns: ['RADIUS user', 'RADIUS users'],
  tags: ['802.1X', 'account', 'VPN user', 'MAC authentication'],
  classic: { path: '/rest/account' },
  section: 'radius_users',
  references: { networkconf_id: 'networks' },
  secrets: ['x_password'],
  list: { description: "List the users of a gateway's built-in RADIUS server." },
  get: { description: 'Show one RADIUS user.' },
  write: {
    classicSchema: () => classicSchema('account'),
    flags: {
      name: flag(text('The user name'), 'name'),
      password: flag(secret('Its password', oneLine.min(1)), 'x_password'),
      vlan: flag(whole('The VLAN that it is put in. 0 is none'), (vlan) =>
        vlan === 0 ? { vlan: '' } : { vlan, ...VLAN_TUNNEL },
      ),
    },
    required: ['name'],
    check(user, before) {
      if (before || user.x_password) return;
      throw invalid('A RADIUS user needs a password.', 'Use --password-file or --password-env.');
    },
    create: { description: "Add a user to a gateway's built-in RADIUS server." },
    update: { description: "Change a RADIUS user's password or VLAN." },
    remove: { description: 'Delete a RADIUS user.', revokesAccess: true },
  },
});
