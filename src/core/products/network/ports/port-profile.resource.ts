import { defineResource, objectName } from '../../../resources/resource.ts';
import type { ObjectChange } from '../../../resources/write-spec.ts';
import { listed } from '../../../util/choose.ts';
import { invalid } from '../../../util/errors.ts';
import { classicSchema } from '../classic-schema.ts';
import { name } from '../flags.ts';
import { onSite } from '../site.ts';
import { changesTraffic, portTitle, uplinkRisks } from './port-risks.ts';
import {
  NETWORK_SETS,
  networkReferences,
  portFlags,
  withMatchingForward,
} from './port-settings.ts';

async function portsUsing({ before, list }: ObjectChange) {
  if (!before) return [];
  return (await list('ports')).filter(({ portconf_id }) => portconf_id === before.id);
}

export const portProfiles = defineResource({
  ...onSite,
  names: ['port_profile', 'port_profiles'],
  nouns: ['port profile', 'port profiles'],
  tags: ['switch', 'ethernet', 'template', 'trunk', 'portconf'],
  classic: { path: '/rest/portconf' },
  section: 'port_profiles',
  references: networkReferences,
  sets: [...NETWORK_SETS, 'port_security_mac_address'],
  fields: ['id', 'name', 'network_name', 'tagged_vlan_mgmt', 'poe_mode'],
  list: {
    description:
      "List a site's port profiles: named VLAN and PoE settings that switch ports share.",
    named: { network_name: 'native_networkconf_id' },
  },
  get: { description: 'Show every setting of one port profile.' },
  write: {
    classicSchema: () => classicSchema('portconf'),
    flags: { name, ...portFlags },
    defaults: { forward: 'all', tagged_vlan_mgmt: 'auto', poe_mode: 'auto' },
    required: ['name'],
    readOnly: ['network_name'],
    adjust: withMatchingForward,
    async veto(change) {
      const users = change.after ? [] : await portsUsing(change);
      if (users.length === 0) return;
      throw invalid(
        `${objectName(change.before ?? {})} is in use on port ${listed(users.map(portTitle))}.`,
        'Give each another profile first, with `unifi port update`.',
      );
    },
    risks: async (change) =>
      changesTraffic(change) ? (await portsUsing(change)).flatMap(uplinkRisks) : [],
    async summary(change) {
      const users = await portsUsing(change);
      return users.length > 0 ? `It applies to port ${listed(users.map(portTitle))}.` : undefined;
    },
    create: { description: 'Create a port profile, to give many switch ports the same settings.' },
    update: { description: 'Change a port profile, and so every port that uses it.' },
    remove: { description: 'Delete a port profile that no port uses.' },
  },
});
