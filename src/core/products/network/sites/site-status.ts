// One site's status, read as a health check reads it.
import { completeCloudStatuses } from '../../../fleet/cloud-status.ts';
import type { SiteMemories } from '../../../fleet/site-memories.ts';
import { SWEEP_TIMEOUT } from '../../../platform/settings/fleet.ts';
import type { SiteContext } from '../../../tool/context.ts';
import type { SiteStatus } from '../../../unifi/model.ts';
import { UnifiError } from '../../../util/errors.ts';

export async function readSiteStatus(
  context: SiteContext,
  memories: SiteMemories,
): Promise<SiteStatus> {
  const { controller, site, signal, settings } = context;
  const fleet = await context.fleet();
  // The cloud's own record answers even for a console that is offline or closed to the connector.
  const listed = controller.type === 'cloud' && (await fleet.refreshAccount(controller)).get(site);
  if (listed) {
    const asker = { fleet, signal, timeoutSeconds: settings.get(SWEEP_TIMEOUT) };
    await completeCloudStatuses(asker, memories, [[site, listed]]);
    return listed.status;
  }
  return statusFromConsole(context, memories);
}

export async function statusFromConsole(
  { api, console, site }: SiteContext,
  memories: SiteMemories,
): Promise<SiteStatus> {
  const { statuses } = await memories.status(
    api,
    console,
    (one) => one.shortName === site.shortName,
  );
  const [status] = statuses;
  if (status && !status.failure) return status;
  const hint = 'See the sites with `unifi site list`.';
  throw status?.failure
    ? new UnifiError('api_error', status.failure.message, { hint })
    : new UnifiError('not_found', `The site "${site.name}" no longer exists.`, { hint });
}
