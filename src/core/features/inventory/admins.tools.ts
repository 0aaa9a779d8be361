import * as z from 'zod';
import {
  type Console,
  placeOf,
  runsNetwork,
  targetOfConsole,
  targetOfSite,
  titleOf,
} from '../../fleet/model.ts';
import { Selector } from '../../fleet/selection.ts';
import { sweepTargets } from '../../tool/sweep-targets.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { consoleAdmins } from '../../unifi/extras.ts';
import { listed } from '../../util/choose.ts';
import { fold } from '../../util/nearest.ts';

export const fleetAdmins = defineTool({
  name: 'fleet_admins',
  module: 'fleet',
  tier: 'read',
  description:
    'List who can sign in to Network where, and with what role. A null site means every site on the console. Consoles that cannot tell are named in `errors`, and those without Network in `note`.',
  tags: ['users', 'access', 'accounts', 'leaver', 'offboarding', 'permissions', 'review'],
  target: 'fleet',
  input: {
    user: z.string().trim().min(1).optional().describe('Only names or emails that contain this'),
  },
  async run({ user = '' }, context) {
    const fleet = await context.fleet();
    const { selection } = context;
    const selector = new Selector(fleet, selection);

    const withoutNetwork: string[] = [];

    const adminsOn = async (console: Console, signal: AbortSignal) => {
      const bounded = fleet.within({ signal });
      if (!runsNetwork(console)) {
        withoutNetwork.push(titleOf(targetOfConsole(console)));
        return [];
      }
      if (console.controller.type === 'local') await bounded.refreshSites(console);
      const sites = selector.sites(console);
      if (sites.length === 0 && selector.narrowed) return [];
      const admins = await consoleAdmins(await bounded.api(console));
      const place = placeOf(targetOfConsole(console));
      return admins.flatMap(({ name, email, everywhere, roles }) => {
        const grants = everywhere
          ? [{ ...place, site: null, role: 'super_admin' }]
          : roles.flatMap(({ shortName, role }) => {
              const site = console.sites.get(shortName ?? '');
              // A role on a site that we cannot list still grants access, so it is shown.
              const shown = site ? sites.includes(site) : !selector.narrowed && !fleet.limited;
              const where = site ? placeOf(targetOfSite(site)) : place;
              return shown ? { ...where, site: site?.name ?? shortName ?? 'unknown', role } : [];
            });
        return grants.map(({ role, ...where }) => ({ ...where, name, email, role }));
      });
    };

    const { answers, errors } = await sweepTargets(
      context,
      selection,
      { target: 'console' },
      async ({ console }, signal) => (console ? adminsOn(console, signal) : []),
    );
    const rows = answers
      .flat()
      .filter(({ name, email }) => fold(`${name ?? ''}\n${email ?? ''}`).includes(fold(user)));
    const note = `No Network runs on ${listed(withoutNetwork.sort())}. See the console's own settings for its admins.`;
    return { ...listOf(rows), errors, ...(withoutNetwork.length > 0 && { note }) };
  },
});
