import { radiusProfiles } from '../../core/products/network/radius/profile.resource.ts';
import { radiusUsers } from '../../core/products/network/radius/user.resource.ts';
import { resourceCommands } from '../resource-commands.ts';
import { optional } from '../resource-views.ts';

export const topics = {
  radius: 'Work with RADIUS profiles and users',
  'radius user': "Work with the users of a gateway's RADIUS server",
};

const SITE = '--site "Harbour Dental"';

export default {
  ...resourceCommands(radiusProfiles, 'radius', {
    columns: ['name', optional('ID', 'id')],
    list: [['List the profiles', `radius list ${SITE}`]],
    get: [["See a profile's servers", `radius get Default ${SITE}`]],
    create: [
      [
        'Use your own server',
        `radius create Corp --auth-servers 10.20.0.3 --secret-env RADIUS_SECRET ${SITE}`,
      ],
      ["Use the gateway's server", `radius create Gateway --set use_usg_auth_server=true ${SITE}`],
    ],
    update: [
      ['Let the server assign VLANs', `radius update Default --assigned-vlans ${SITE}`],
      ['Change the shared secret', `radius update Corp --secret-env RADIUS_SECRET ${SITE}`],
    ],
    delete: [['Delete one', `radius delete "Head office" ${SITE}`]],
  }),
  ...resourceCommands(radiusUsers, 'radius user', {
    columns: ['name', 'vlan'],
    list: [['List them', `radius user list ${SITE}`]],
    get: [['Show one', `radius user get contractor ${SITE}`]],
    create: [
      ['Add one', `radius user create sam --password-env SAM_PASSWORD --vlan 20 ${SITE}`],
      [
        'Admit a device by its MAC, which is also its password',
        `radius user create 02005e200009 --input '{"x_password":"02005e200009"}' ${SITE}`,
      ],
    ],
    update: [['Put one in a VLAN', `radius user update contractor --vlan 30 ${SITE}`]],
    delete: [['Delete one', `radius user delete contractor ${SITE}`]],
  }),
};
