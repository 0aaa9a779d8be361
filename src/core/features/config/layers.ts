// Merges the documents that select a site, by name and field, into its wanted configuration.
import { isDeepStrictEqual } from 'node:util';
import { related } from '../../resources/conform.ts';
import { UnifiError } from '../../util/errors.ts';
import { memoize } from '../../util/memoize.ts';
import { omit } from '../../util/objects.ts';
import type { JsonObject, Labels } from '../../util/values.ts';
import type { ConfigDocument, WrittenEntry } from './documents.ts';
import { type FaultReporter, interpret, type KeyedEntry } from './entries.ts';
import { pathsByKey, withoutSecretReferences } from './entry-diff.ts';
import type { SiteConfig } from './model.ts';
import { type ConfigProblems, suggestion } from './problems.ts';
import type { ConfigSection } from './sections.ts';
import { labelNamedBy, UnsetVariable, type VariableScope, variablesIn } from './variables.ts';
import type { YamlNode } from './yaml-tree.ts';

interface LayeredSite {
  labels: Labels;
  /** For messages. */
  title: string;
  /** Whether a variable that has no value here may have one at a real site. */
  mayBeSetElsewhere?: (variable: string) => boolean;
}

/** An entry without variables is the same at every site, so it is interpreted once. */
const constants = new WeakMap<WrittenEntry, KeyedEntry>();

export function mergeLayers(
  documents: ConfigDocument[],
  site: LayeredSite,
  problems: ConfigProblems,
): SiteConfig {
  const ranks = [0, 1, 2].map((rank) => documents.filter(({ select }) => select.rank === rank));
  const vars = new Map(ranks.flatMap((peers) => [...varsOf(peers, problems)]));
  const scope = { labels: site.labels, vars };
  const report = reporterFor(site, scope, problems);

  const merged = new Map<ConfigSection, KeyedEntry[]>();
  for (const peers of ranks) {
    const ofRank = new Map<ConfigSection, KeyedEntry[]>();
    for (const document of peers) {
      for (const [section, entries] of entriesOf(document, scope, report, problems)) {
        const others = ofRank.get(section) ?? [];
        reportDisagreements(section, others, entries, problems);
        ofRank.set(section, overlay(section, others, entries));
      }
    }
    for (const [section, entries] of ofRank) {
      merged.set(section, overlay(section, merged.get(section) ?? [], entries));
    }
  }
  return Object.fromEntries([...merged].map(([{ name }, entries]) => [name, entries]));
}

function reporterFor(site: LayeredSite, { vars }: VariableScope, problems: ConfigProblems) {
  return ((source, key, fault) => {
    if (!(fault instanceof UnsetVariable)) {
      const hint = fault instanceof UnifiError && fault.hint ? ` ${fault.hint}` : '';
      problems.add(source, `${key}: ${fault.message}${hint}`);
      return;
    }
    const { variable } = fault;
    if (site.mayBeSetElsewhere?.(variable)) return;
    const advice =
      labelNamedBy(variable) !== undefined
        ? 'Set the label with `unifi site label`.'
        : `Define it under vars. ${suggestion(variable, [...vars.keys()])}`;
    problems.add(
      source,
      `${key}: \${${variable}} has no value${site.title && ` at ${site.title}`}. ${advice}`.trim(),
    );
  }) satisfies FaultReporter;
}

function plain(node: YamlNode): unknown {
  if (node.kind === 'scalar') return node.text;
  if (node.kind === 'list') return node.items.map(plain);
  return new Map([...node.entries].map(([key, one]) => [key, plain(one)]));
}

const disagreement = (what: string, other: string | undefined) =>
  `${what} disagrees with ${other ?? ''}, which has the same rank. Remove one, or have it select fewer sites.`;

function varsOf(peers: ConfigDocument[], problems: ConfigProblems) {
  const vars = new Map<string, YamlNode>();
  for (const [name, node] of peers.flatMap((document) => [...document.vars])) {
    const other = vars.get(name);
    if (other && !isDeepStrictEqual(plain(other), plain(node))) {
      problems.add(node.source, disagreement(`The variable ${name}`, other.source));
    }
    vars.set(name, node);
  }
  return vars;
}

function entriesOf(
  document: ConfigDocument,
  scope: VariableScope,
  report: FaultReporter,
  problems: ConfigProblems,
) {
  const bySection = new Map<ConfigSection, Map<string, KeyedEntry>>();
  for (const written of document.entries) {
    const entry = constants.get(written) ?? interpret(written, scope, report);
    if (!entry) continue;
    if (!constants.has(written) && variablesOf(written).length === 0) constants.set(written, entry);
    const entries = bySection.get(written.section) ?? new Map<string, KeyedEntry>();
    const twin = entries.get(entry.identity);
    if (twin)
      problems.add(
        written.source,
        `${entry.name} is already at ${twin.sources[''] ?? ''}. Keep one.`,
      );
    bySection.set(written.section, entries.set(entry.identity, entry));
  }
  return new Map([...bySection].map(([section, entries]) => [section, [...entries.values()]]));
}

const variablesOf = memoize(({ name, device, keys }: WrittenEntry) =>
  [name, device, ...keys.values()].flatMap(variablesIn),
);

/** Sites with the same documents, and the same values for these labels, want the same. */
export const labelsUsedBy = memoize(({ entries, vars }: ConfigDocument) => {
  const used = [...entries.flatMap(variablesOf), ...[...vars.values()].flatMap(variablesIn)];
  return [...new Set(used)].flatMap((name) => labelNamedBy(name) ?? []);
});

const valuesOf = ({ flags, fields, was, absent }: KeyedEntry): JsonObject => {
  return { ...flags, ...fields, ...(was !== undefined && { was }), absent: absent ?? false };
};

const identitiesIn = (entries: KeyedEntry[]) => entries.map(({ identity }) => identity);

function reportDisagreements(
  section: ConfigSection,
  earlier: KeyedEntry[],
  entries: KeyedEntry[],
  problems: ConfigProblems,
): void {
  const sourceOf = ({ sources }: KeyedEntry, key: string) => sources[key] ?? sources[''] ?? '';
  let previous = -1;
  for (const entry of entries) {
    const at = identitiesIn(earlier).indexOf(entry.identity);
    const other = earlier[at];
    if (!other) continue;
    const theirs = valuesOf(other);
    for (const [key, value] of Object.entries(valuesOf(entry))) {
      if (!Object.hasOwn(theirs, key) || isDeepStrictEqual(theirs[key], value)) continue;
      problems.add(
        sourceOf(entry, key),
        disagreement(`${key} of ${entry.name}`, sourceOf(other, key)),
      );
    }
    if (section.resource.ordered && at < previous) {
      problems.add(
        sourceOf(entry, ''),
        disagreement(`The place of ${entry.name}`, sourceOf(other, '')),
      );
    }
    previous = at;
  }
}

/**
 * The entries that both layers have take the upper one's order. A new entry goes just ahead of the
 * next shared one in its own layer, or else last.
 */
function overlay(section: ConfigSection, lower: KeyedEntry[], upper: KeyedEntry[]): KeyedEntry[] {
  const below = new Map(lower.map((entry) => [entry.identity, entry]));
  const runs: KeyedEntry[][] = [];
  let run: KeyedEntry[] = [];
  for (const entry of upper) {
    const base = below.get(entry.identity);
    run.push(base ? overlayEntry(section, base, entry) : entry);
    if (!base) continue;
    runs.push(run);
    run = [];
  }
  const shared = new Set(identitiesIn(upper));
  const woven = lower.flatMap((entry) =>
    shared.has(entry.identity) ? (runs.shift() ?? []) : entry,
  );
  return [...woven, ...run];
}

function overlayEntry(section: ConfigSection, lower: KeyedEntry, upper: KeyedEntry): KeyedEntry {
  // Fields are applied after flags, so a lower layer's field would otherwise beat an upper flag.
  const paths = pathsByKey(section, withoutSecretReferences({ ...upper, fields: {} }), {});
  const beaten = Object.keys(lower.fields).filter((field) =>
    paths.some((flag) => flag.paths.some((path) => related(path, field))),
  );
  return {
    ...lower,
    ...upper,
    absent: upper.absent ?? false,
    flags: { ...lower.flags, ...upper.flags },
    fields: { ...omit(lower.fields, beaten), ...upper.fields },
    sources: { ...lower.sources, ...upper.sources },
  };
}
