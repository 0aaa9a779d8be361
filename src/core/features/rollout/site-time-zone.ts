// A site's own time zone, for `--timezone site`.
import { siteLabels } from '../../fleet/labels.ts';
import type { Controller, Site } from '../../fleet/model.ts';
import type { ConsoleContext, SiteContext } from '../../tool/context.ts';
import type { CloudSite } from '../../unifi/api.ts';
import { object, text } from '../../unifi/decode/fields.ts';
import { classicSitePath } from '../../unifi/api-router.ts';
import { UnifiError } from '../../util/errors.ts';
import { isTimeZone } from '../../util/time-zone.ts';

/** The label that gives a site's time zone, or overrides what its controller says. */
const LABEL = 'timezone';

/** Gives a lookup that asks each cloud account once. It throws where the zone is not known. */
export function siteTimeZone(): (place: ConsoleContext & { site?: Site }) => Promise<string> {
  const listings = new Map<Controller, Promise<CloudSite[]>>();

  async function reported({ controller, console, site, api, fleet }: SiteContext) {
    if (controller.type === 'cloud') {
      const listing =
        listings.get(controller) ??
        fleet().then(async (all) => (await all.cloud(controller)).sites());
      listings.set(controller, listing);
      const found = (await listing).find(
        ({ hostId, status }) => hostId === console.id && status.site.shortName === site.shortName,
      );
      return text(object(found?.raw.meta).timezone);
    }
    if (!(await api.capabilities()).classic) return null;
    const [info] = await api.classic.rows({ path: `${classicSitePath(site)}/stat/sysinfo` });
    return text(info?.timezone);
  }

  return async (place) => {
    // A change to a whole console follows the clock of its first site.
    const site = place.site ?? (await (await place.fleet()).refreshSites(place.console))[0];
    const zone = site && (siteLabels(site)[LABEL] ?? (await reported({ ...place, site })));
    if (zone && isTimeZone(zone)) return zone;
    const problem = zone ? `"${zone}" is not a time zone` : 'Its time zone is not known';
    throw new UnifiError(
      'unsupported',
      `${problem}. Give the site a label such as ${LABEL}=Europe/London.`,
    );
  };
}
