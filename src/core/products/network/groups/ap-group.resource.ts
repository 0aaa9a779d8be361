import { flag } from '../../../resources/edits.ts';
import { defineResource, objectName } from '../../../resources/resource.ts';
import { invalid } from '../../../util/errors.ts';
import { classicSchema } from '../classic-schema.ts';
import { name, textList } from '../flags.ts';
import { onSite } from '../site.ts';
import { refuseIfWifiUses } from './wifi-use.ts';

export const apGroups = defineResource({
  ...onSite,
  names: ['ap_group', 'ap_groups'],
  nouns: ['AP group', 'AP groups'],
  tags: ['access point group', 'broadcasting APs', 'wifi'],
  classic: { path: '/apgroups', v2: true },
  section: 'ap_groups',
  references: { device_macs: { resource: 'devices', by: 'macAddress' } },
  sets: ['device_macs'],
  list: {
    description: 'List the groups of access points that a Wi-Fi network can be limited to.',
    named: { device_names: 'device_macs' },
  },
  get: { description: 'Show one AP group.' },
  write: {
    classicSchema: () => classicSchema('apgroups'),
    flags: {
      name,
      devices: flag(textList('All its access points, by name or MAC'), 'device_macs'),
    },
    defaults: { device_macs: [] },
    required: ['name'],
    async veto(change, place) {
      if (change.before?.attr_no_delete === true) {
        throw invalid(
          `${objectName(change.before)} is built in, and always holds every access point.`,
          'Make a group of your own with `unifi ap-group create`.',
        );
      }
      await refuseIfWifiUses('ap_group_ids')(change, place);
    },
    create: { description: 'Create a group of access points.' },
    update: { description: "Change an AP group's access points or name." },
    remove: { description: 'Delete an AP group.' },
  },
});
