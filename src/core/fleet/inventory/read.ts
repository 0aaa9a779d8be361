import type { FleetContext } from '../../pipeline/context.ts';
import { answerFromSnapshots, type SnapshotAge, snapshotAge } from '../freshness.ts';
import { placeOf, targetOfSite } from '../model.ts';
import type { Part, Reading, Readings } from './parts.ts';

/** Parts of every selected site: live, or from snapshots where those are asked for or kept up. */
export async function readFleet<P extends Part>(
  input: Parameters<typeof answerFromSnapshots>[0] & { countsOnly?: boolean },
  context: FleetContext,
  parts: P[],
  needles?: string[],
): Promise<Readings<P> & { age?: SnapshotAge }> {
  const { selection } = context;
  if (!(await answerFromSnapshots(input, context))) {
    return (await import('./live.ts')).readLive(context, selection, parts, input);
  }
  const stored = await (await import('./stored.ts')).readStored(context, selection, parts, needles);
  return { ...stored, age: snapshotAge(parts.flatMap((part): Reading<P>[] => stored.of[part])) };
}

/** The fields with which a row begins. */
export function whereOf({ site }: Pick<Reading<Part>, 'site'>) {
  return { ...placeOf(targetOfSite(site)), site: site.name };
}

/** The fields with which a row ends. */
export function ageOf({ age_seconds, stale }: Reading<Part>) {
  return { age_seconds, stale };
}
