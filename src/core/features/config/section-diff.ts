// One section's entries, each beside the object that it means at a site.
import type { EntryFieldChange } from './entry-diff.ts';
import type { LiveObject } from './live-object.ts';
import type { LiveSection } from './live.ts';
import type { ConfigEntry } from './model.ts';
import type { ConfigSection } from './sections.ts';

/** An entry beside its object. With no object it is to be created. */
export interface EntryMatch {
  entry: ConfigEntry;
  object: LiveObject | undefined;
  /** Redacted, with names. */
  changes: EntryFieldChange[];
  /** The zone pair or ruleset within which a rule has its place. */
  scope: string;
  /** The rule that it must be put ahead of. */
  aheadOf?: LiveObject | undefined;
}

export interface SectionDiff {
  section: ConfigSection;
  live: LiveSection;
  /** In the order of the files. */
  matches: EntryMatch[];
  deletions: { object: LiveObject; source: string | null }[];
}
