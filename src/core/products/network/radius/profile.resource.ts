import { defineResource } from '../../../resources/resource.ts';
import { classicNamed } from '../classic-named.ts';
import { onSite } from '../modules.ts';

export const radiusProfiles = defineResource({
  ...onSite,
  names: ['radius_profile', 'radius_profiles'],
  nouns: ['RADIUS profile', 'RADIUS profiles'],
  tags: ['802.1X', 'enterprise', 'authentication'],
  integration: { path: '/radius/profiles', since: '10', filterSince: '10' },
  classic: { path: '/rest/radiusprofile', show: classicNamed },
  list: { description: "List a site's RADIUS profiles." },
});
