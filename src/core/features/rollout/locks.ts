// A rollout holds its sites from its start until it completes or is aborted.
import { machineIds } from '../../fleet/machine-evidence.ts';
import { idOf } from '../../fleet/place-key.ts';
import type { Reader, Writer } from '../../platform/store/store.ts';
import { UnifiError } from '../../util/errors.ts';
import { batches } from '../../util/lists.ts';
import type { RolloutPlace } from './caller.ts';
import { shortId, type SitePlan, titleOfSite } from './model.ts';

/** The hardware is a mark too, so that another route to the same site meets the same lock. */
export function marksOf(target: RolloutPlace, gatewayMac: string | null): string[] {
  const { console, site } = target;
  const hardware = [gatewayMac, site?.gatewayMac, ...machineIds(console)].filter(Boolean);
  return [idOf(target), ...new Set(hardware.map((mac) => `${mac ?? ''} ${site?.shortName ?? ''}`))];
}

const changing = (sites: SitePlan[]) => sites.filter(({ steps }) => steps.length > 0);

/** Gives a lookup of the error for a site that a rollout other than `except` holds. */
export async function lockConflicts(read: Reader, except?: string) {
  const locks = await read.selectFrom('rollout_locks').selectAll().execute();
  const holders = new Map(locks.map(({ mark, rollout_id }) => [mark, rollout_id]));
  return (site: SitePlan): UnifiError | undefined => {
    const holder = site.marks.map((mark) => holders.get(mark)).find((id) => id && id !== except);
    if (!holder) return undefined;
    const id = shortId(holder);
    return new UnifiError('conflict', `${titleOfSite(site)} is held by rollout ${id}.`, {
      hint: `See \`unifi rollout status ${id}\`. Let it finish, or end it with \`unifi rollout abort ${id}\`.`,
      details: { rollout_id: holder },
    });
  };
}

export async function requireFree(read: Reader, sites: SitePlan[], except?: string) {
  const conflict = changing(sites)
    .map(await lockConflicts(read, except))
    .find(Boolean);
  if (conflict) throw conflict;
}

export async function lockSites(writer: Writer, rollout_id: string, sites: SitePlan[]) {
  await requireFree(writer, sites);
  const marks = new Set(changing(sites).flatMap(({ marks }) => marks));
  for (const batch of batches([...marks].map((mark) => ({ mark, rollout_id })))) {
    await writer.insertInto('rollout_locks').values(batch).execute();
  }
}
