import type { PlaceKey } from './history.ts';

/** One section of one site's configuration. A row is added only when the section has changed. */
export interface ConfigSnapshotRow extends PlaceKey {
  id: string;
  section: string;
  /** When the section was first seen like this. */
  taken_at: number;
  /** When it was last seen like this. */
  checked_at: number;
  /** When it was first seen otherwise. Null in the newest row. */
  replaced_at: number | null;
  /** Its objects, secrets included, and the changes since the row before. */
  sealed: string;
}

export interface ConfigSnapshotTables {
  config_snapshots: ConfigSnapshotRow;
}
