// Configuration snapshots in the store. They are encrypted, since they hold secrets.
import { randomUUID } from 'node:crypto';
import type { Writer } from '../../../platform/store/store.ts';
import type { ConfigSnapshotRow } from '../../../platform/store/tables/config-snapshots.ts';
import type { PlaceKey } from '../../../platform/store/tables/history.ts';
import type { Vault } from '../../../platform/store/vault.ts';
import { hasCode } from '../../../util/errors.ts';
import type { CapturedSection } from '../capture.ts';
import type { ChangeAuthor } from './authors.ts';
import type { SnapshotChange } from './changes.ts';

export interface SnapshotContents extends CapturedSection {
  /** Since the snapshot before. They stay when that one has expired. */
  changes: (SnapshotChange & ChangeAuthor)[];
  /** When the section was last seen without those changes. Null in a first snapshot. */
  unchangedAt: number | null;
}

const purposeOf = (id: string) => `config-snapshot/${id}`;

/** Undefined where the key that encrypted it is not available. */
export function openSnapshot(vault: Vault, { id, sealed }: ConfigSnapshotRow) {
  try {
    return vault.open(sealed, purposeOf(id)) as SnapshotContents;
  } catch (error) {
    if (hasCode(error, 'credential_key')) return undefined;
    throw error;
  }
}

interface SiteReading {
  place: PlaceKey;
  takenAt: number;
  changed: Map<string, SnapshotContents>;
  unchanged: string[];
}

export async function saveReading(writer: Writer, vault: Vault, reading: SiteReading) {
  const { place, takenAt, changed, unchanged } = reading;
  const newest = (sections: string[]) =>
    writer
      .updateTable('config_snapshots')
      .where((row) => row.and(place))
      .where('replaced_at', 'is', null)
      .where('section', 'in', sections);
  if (unchanged.length > 0) await newest(unchanged).set({ checked_at: takenAt }).execute();
  if (changed.size === 0) return;
  await newest([...changed.keys()])
    .set({ replaced_at: takenAt })
    .execute();
  const rows = [...changed].map(([section, contents]) => {
    const id = randomUUID();
    const times = { taken_at: takenAt, checked_at: takenAt, replaced_at: null };
    return { id, ...place, section, ...times, sealed: vault.seal(contents, purposeOf(id)) };
  });
  await writer.insertInto('config_snapshots').values(rows).execute();
}

/**
 * A site's newest snapshot expires only once the site has gone, which `allRead` shows: every site
 * that the controller still has was just checked.
 */
export async function deleteExpired(
  writer: Writer,
  controllerId: string,
  before: number,
  allRead: boolean,
) {
  const old = writer.deleteFrom('config_snapshots').where('controller_id', '=', controllerId);
  await old.where('replaced_at', '<', before).execute();
  if (allRead)
    await old.where('replaced_at', 'is', null).where('checked_at', '<', before).execute();
}
