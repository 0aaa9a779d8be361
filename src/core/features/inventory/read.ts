import { answerFromSnapshots, type SnapshotAge, snapshotAge } from '../../fleet/freshness.ts';
import { placeOf, targetOfSite } from '../../fleet/model.ts';
import type { FleetContext } from '../../tool/context.ts';
import type { InventoryReading, Part, Readings } from './parts.ts';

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
  return {
    ...stored,
    age: snapshotAge(parts.flatMap((part): InventoryReading<P>[] => stored.of[part])),
  };
}

/** The fields with which a row begins. */
export function whereOf({ site }: Pick<InventoryReading<Part>, 'site'>) {
  return { ...placeOf(targetOfSite(site)), site: site.name };
}

/** The fields with which a row ends. */
export function ageOf({ age_seconds, stale }: InventoryReading<Part>) {
  return { age_seconds, stale };
}
