import type { ConfigEntry } from '../model.ts';
import type { ConfigSection } from '../sections.ts';

export interface ExportedEntry extends ConfigEntry {
  key: string;
}

export type ExportedSections = Map<ConfigSection, ExportedEntry[]>;

export interface LeftOutOfExport {
  section: string;
  /** Null for a whole section. */
  name: string | null;
  reason: string;
  /** The controller made it, as it does at every site. */
  generated?: boolean;
}
