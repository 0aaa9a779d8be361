import type { FleetContext } from '../../pipeline/context.ts';
import { answerFromSnapshots } from '../freshness.ts';
import { placeOf, targetOfSite } from '../model.ts';
import type { Part, Reading, Readings } from './parts.ts';

/** Parts of every selected site: live, or from snapshots where those are asked for or kept up. */
export async function readFleet<P extends Part>(
  input: Parameters<typeof answerFromSnapshots>[0],
  context: FleetContext,
  parts: P[],
  needles?: string[],
): Promise<Readings<P>> {
  return (await answerFromSnapshots(input, context))
    ? (await import('./stored.ts')).readStored(context, context.selection, parts, needles)
    : (await import('./live.ts')).readLive(context, context.selection, parts);
}

/** The fields with which a row begins. */
export function whereOf({ site }: Pick<Reading<Part>, 'site'>) {
  return { ...placeOf(targetOfSite(site)), site: site.name };
}

/** The fields with which a row ends. */
export function ageOf({ age_seconds, stale }: Reading<Part>) {
  return { age_seconds, stale };
}
