// The alert for a halted rollout, which stays open until it is resumed or aborted.
import { raiseAlerts } from '../../fleet/alerts/raise.ts';
import type { Writer } from '../../platform/store/store.ts';
import { optInModuleOf } from '../../tool/opt-in.ts';
import { describeFailure } from './failures.ts';
import { failuresAt, haltSubject, shortId, type SiteWork, titleOfSite } from './model.ts';

/** One for each site that failed, so that a customer's channel hears only of its own. */
export function raiseHalt(writer: Writer, id: string, sites: SiteWork[], reason: string) {
  const alert = {
    kind: 'rollout_halted',
    subject: haltSubject(id),
    summary: `rollout ${shortId(id)} halted`,
    command: `unifi rollout status ${shortId(id)}`,
  } as const;
  const failed = sites.filter(failuresAt);
  const atSites = failed.map((site) => ({ ...alert, place: site, detail: detailOf(site) }));
  return raiseAlerts(writer, failed.length > 0 ? atSites : [{ ...alert, detail: reason }]);
}

/** A step in Access is named after a person, and an alert is read by those who may not use Access. */
function detailOf(site: SiteWork): string {
  const isPrivate = optInModuleOf(site.steps.map(({ change }) => change.call?.tool));
  return isPrivate ? `A step at ${titleOfSite(site)} failed.` : describeFailure(site);
}
