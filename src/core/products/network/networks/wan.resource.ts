import { defineResource } from '../../../resources/resource.ts';
import { classicNamed } from '../classic-named.ts';
import { onSite } from '../modules.ts';
import { NETWORK_ROWS, withPurpose } from './classic-fields.ts';

export const wans = defineResource({
  ...onSite,
  names: ['wan', 'wans'],
  nouns: ['WAN', 'WANs'],
  tags: ['internet', 'uplink', 'interface'],
  integration: { path: '/wans', since: '10' },
  classic: { path: NETWORK_ROWS, only: withPurpose('wan'), show: classicNamed },
  list: { description: "List a site's WAN interfaces by name and id." },
});
