// Which firewall a site has: zones and policies, or the legacy rules. A version does not tell, since
// each site is migrated by itself. Each kind's lists are just empty on a site that has the other.
import { titleOf } from '../../../fleet/model.ts';
import { type Place, siteOf } from '../../../resources/place.ts';
import type { ApiKind } from '../../../tool/needs.ts';
import { classicV2Path } from '../../../unifi/api-router.ts';
import { hasCode, UnifiError } from '../../../util/errors.ts';

/** One call opens the firewall's collections many times, and asks only once. */
const answers = new WeakMap<Place, Promise<boolean>>();

function hasZones(place: Place, way: ApiKind): Promise<boolean> {
  const answer = answers.get(place) ?? countZones(place, way).then(Boolean, noneIfUnknown);
  answers.set(place, answer);
  return answer;
}

async function countZones(place: Place, way: ApiKind): Promise<number> {
  const { api } = place;
  if (way === 'classic') {
    return (await api.classic.rows({ path: `${classicV2Path(siteOf(place))}/firewall/zone` }))
      .length;
  }
  const path = `${await api.sitePath(siteOf(place))}/firewall/zones`;
  return (await api.integration().list(path, { limit: 1 })).data.length;
}

/** Network 8 has no such route, and the Integration API refuses it on a site without zones. */
function noneIfUnknown(error: unknown): false {
  if (hasCode(error, 'not_found', 'unsupported')) return false;
  throw error;
}

export async function requireZones(place: Place, way: ApiKind): Promise<void> {
  if (await hasZones(place, way)) return;
  throw new UnifiError(
    'unsupported',
    `${titleOf(place)} has no firewall zones or policies: it uses the legacy firewall, or has no gateway.`,
    {
      hint: 'Use `unifi firewall rule list`, or upgrade the site to the zone-based firewall in UniFi Network.',
    },
  );
}

export async function requireLegacyFirewall(place: Place, way: ApiKind): Promise<void> {
  if (!(await hasZones(place, way))) return;
  throw new UnifiError(
    'unsupported',
    `${titleOf(place)} uses the zone-based firewall, which has policies in place of rules.`,
    { hint: 'Use `unifi firewall policy list`.' },
  );
}
