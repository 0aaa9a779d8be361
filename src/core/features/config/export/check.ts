// An export must match its site. Each entry is written, read back and compared as `config diff` would
// do it, which takes no more requests, and whatever does not survive that is left out by name.
import { omit } from '../../../util/objects.ts';
import { readDocuments } from '../documents.ts';
import { interpret } from '../entries.ts';
import type { LiveSite } from '../live.ts';
import { type ConfigEntry, titleOfEntry } from '../model.ts';
import { ConfigProblems } from '../problems.ts';
import type { ConfigSection } from '../sections.ts';
import { diffSite } from '../site-diff.ts';
import type { ExportedEntry, ExportedSections, LeftOutOfExport } from './model.ts';
import { configYaml } from './yaml.ts';

/** Edits `sections`, and gives what it took out of them. */
export async function dropWhatWouldDiffer(sections: ExportedSections, site: LiveSite) {
  const leftOut: LeftOutOfExport[] = [];
  for (const [section, entries] of sections) {
    const kept: ExportedEntry[] = [];
    for (const entry of entries) {
      const name = titleOfEntry(entry);
      const faults = await faultsOf(section, entry, site);
      if (faults.size === 0) {
        kept.push(entry);
        continue;
      }
      const keys = [...faults.keys()];
      const rest = { ...entry, flags: omit(entry.flags, keys), fields: omit(entry.fields, keys) };
      // A rule without one of its fields would match more traffic.
      const isUsable =
        !section.resource.ordered && (await faultsOf(section, rest, site)).size === 0;
      if (isUsable) kept.push(rest);
      const reasons = [...faults].map(([key, reason]) => (key ? `${key}: ${reason}` : reason));
      const reason = `${isUsable ? 'Only in part. ' : ''}${reasons.join(' ')}`;
      leftOut.push({ section: section.name, name, reason });
    }
    sections.set(section, kept);
  }
  return leftOut;
}

/** Reasons by flag or path, and under "" for the entry as a whole. */
async function faultsOf(section: ConfigSection, entry: ExportedEntry, site: LiveSite) {
  const faults = new Map<string, string>();
  const read = readBack(section, entry, faults);
  if (!read) return faults.size > 0 ? faults : faults.set('', 'A file cannot name it.');
  const { sections, omissions } = await diffSite(site, { [section.name]: [read] });
  for (const { object, changes } of sections.flatMap(({ matches }) => matches)) {
    if (!object) faults.set('', 'A file cannot name it.');
    for (const { key } of changes) faults.set(key, 'A file cannot hold this value.');
  }
  for (const { reason, code } of omissions) if (code) faults.set('', reason);
  return faults;
}

function readBack(
  section: ConfigSection,
  entry: ExportedEntry,
  faults: Map<string, string>,
): ConfigEntry | undefined {
  const text = configYaml([{ controller: 'any', site: 'any' }], new Map([[section, [entry]]]));
  const [document] = readDocuments({ export: text }, [section], new ConfigProblems());
  const [written] = document?.entries ?? [];
  const paths = Object.keys(entry.fields);
  return (
    written &&
    interpret(written, { labels: {}, vars: new Map() }, (_, key, fault) => {
      faults.set(paths.find((path) => key.startsWith(`${path}.`)) ?? key, fault.message);
    })
  );
}
