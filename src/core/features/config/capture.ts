// Reads a whole site's configuration as plain data, for exports, comparisons and snapshots.
import { type Site, targetOfSite } from '../../fleet/model.ts';
import type { SweepRequest } from '../../fleet/selection.ts';
import { portableForms } from '../../resources/portable.ts';
import type { Context } from '../../tool/context.ts';
import type { Sets } from '../../tool/diff.ts';
import { sweepTargets } from '../../tool/sweep-targets.ts';
import { hasCode } from '../../util/errors.ts';
import { groupBy } from '../../util/lists.ts';
import { omit } from '../../util/objects.ts';
import { redact } from '../../util/redact.ts';
import { isObject, type JsonObject } from '../../util/values.ts';
import { keyText } from './key-text.ts';
import type { LiveObject } from './live-object.ts';
import { type LiveSite, openLiveSite } from './live.ts';
import { type ConfigSection, loadSections } from './sections.ts';

export interface CapturedObject {
  /** The same for the same object at any site. */
  key: string;
  id: string | null;
  name: string;
  device?: string;
  /** As `get` shows it, with names for ids. It holds secrets. */
  settings: JsonObject;
}

export interface CapturedSection {
  objects: CapturedObject[];
  /** The objects that a file cannot describe. */
  leftOut: { key: string; name: string; reason: string; generated?: boolean }[];
}

export interface CapturedSite {
  sections: Map<ConfigSection, CapturedSection>;
  /** The sections that this site or connection does not have. */
  unsupported: Map<ConfigSection, string>;
}

/** Runs `work` on each selected site, with its configuration. */
export function captureSites<Result>(
  context: Context,
  request: SweepRequest,
  work: (captured: CapturedSite, site: LiveSite) => Result | Promise<Result>,
) {
  return sweepTargets(context, request, { target: 'site' }, async ({ site }, signal) => {
    const target = targetOfSite(site as Site);
    const api = await (await context.fleet()).within({ signal }).api(target.console);
    const live = openLiveSite({ ...context, ...target, signal, api });
    return work(await captureSite(live), live);
  });
}

export async function captureSite(site: LiveSite): Promise<CapturedSite> {
  const captured: CapturedSite = { sections: new Map(), unsupported: new Map() };
  const sections = await loadSections(site.place.runtime);
  const reads = await Promise.all(
    sections.map(async (section) => {
      const read = await captureSection(site, section).catch((error: unknown) => {
        if (hasCode(error, 'unsupported')) return error.message;
        throw error;
      });
      return { section, read };
    }),
  );
  for (const { section, read } of reads) {
    if (typeof read === 'string') captured.unsupported.set(section, read);
    else captured.sections.set(section, read);
  }
  return captured;
}

async function captureSection(site: LiveSite, section: ConfigSection): Promise<CapturedSection> {
  const { collection, objects } = await site.read(section);
  const [generated, own] = [[] as LiveObject[], [] as LiveObject[]];
  for (const object of objects) {
    // These settings belong to the whole controller, and so to other sites too.
    if (section.resource.singleton && object.name.startsWith('super_')) continue;
    (isGenerated(section, object) ? generated : own).push(object);
  }
  const forms = await portableForms(collection, await Promise.all(own.map((one) => one.stored())));
  const captured = await Promise.all(
    own.map(async (object, at) => {
      const withKeys = withSecrets(configured(section, forms[at] ?? {}), await object.settings());
      const settings = withSortedSets(withKeys, section.resource.sets ?? []) as JsonObject;
      return { ...identityOf(section, object, settings), id: object.id, settings };
    }),
  );

  const groups = [...groupBy(captured, ({ key }) => key).values()];
  const duplicates = groups.flatMap(([first, ...others]) => {
    const reason = `${others.length + 1} ${section.resource.nouns[1]} have this name. Rename or delete all but one.`;
    return first && others.length > 0
      ? [{ key: first.key, name: titleOfObject(first), reason }]
      : [];
  });
  const builtIn = [...new Set(generated.map(({ name }) => name))].map((name) => {
    return { key: '', name, reason: 'The controller made it.', generated: true };
  });
  const unique = groups.filter((group) => group.length === 1).flat();
  return { objects: unique, leftOut: [...duplicates, ...builtIn] };
}

/** Markers, and what the controller detects or the hardware reports. */
const REPORTED = ['predefined', 'is_predefined', 'wan_provider_capabilities'];
const RADIO_SETTINGS =
  /^(channel|ht|tx_power|min_rssi|antenna_|sens_level|vwire_|loadbalance_|maxsta|hard_noise)/;

function configured({ name, resource }: ConfigSection, form: JsonObject): JsonObject {
  const capabilities =
    name === 'radios' ? Object.keys(form).filter((key) => !RADIO_SETTINGS.test(key)) : [];
  // A rule's place is its place in the list.
  const place = resource.ordered ? ['index', 'rule_index'] : [];
  const kept = omit(form, [...REPORTED, ...capabilities, ...place]);
  return isObject(kept.classic)
    ? { ...kept, classic: omit(kept.classic, [...REPORTED, ...place]) }
    : kept;
}

/** People do edit the default network, and what cannot be created, such as a WAN or a setting. */
function isGenerated({ name, spec }: ConfigSection, object: LiveObject): boolean {
  return spec.create !== undefined && name !== 'networks' && object.builtIn();
}

function identityOf({ layout, resource }: ConfigSection, object: LiveObject, settings: JsonObject) {
  const parts = resource.key(layout === 'list' ? settings : object.shown);
  const key = keyText(parts);
  if (layout === 'list') return { key, name: object.name };
  const name = String(parts.at(-1));
  return layout === 'device' ? { key, device: String(parts[0]), name } : { key, name };
}

export const titleOfObject = ({ device, name }: { device?: string | undefined; name: string }) =>
  device === undefined ? name : `${device}/${name}`;

/** Puts back into a portable form the secrets that it leaves out. */
function withSecrets(form: unknown, whole: unknown, redacted: unknown = redact(whole)): unknown {
  // `redact` gives back the same value where it finds no secret.
  if (redacted === whole) return form;
  if (Array.isArray(whole) && Array.isArray(form) && Array.isArray(redacted)) {
    return form.map((item, at) => withSecrets(item, whole[at], redacted[at]));
  }
  if (!isObject(whole) || !isObject(redacted)) return whole;
  const restored = new Map(Object.entries(isObject(form) ? form : {}));
  for (const [field, value] of Object.entries(whole)) {
    if (value === redacted[field]) continue;
    restored.set(field, withSecrets(restored.get(field), value, redacted[field]));
  }
  return Object.fromEntries(restored);
}

/** A controller gives a set in any order, which must not look like a change. */
function withSortedSets(value: unknown, sets: Sets, field = ''): unknown {
  if (isObject(value)) {
    const entries = Object.entries(value);
    return Object.fromEntries(entries.map(([key, one]) => [key, withSortedSets(one, sets, key)]));
  }
  if (!Array.isArray(value)) return value;
  const items = value.map((item) => withSortedSets(item, sets));
  if (sets !== 'all' && !sets.includes(field)) return items;
  const order = (item: unknown) => JSON.stringify(redact(item));
  return items.sort((one, other) => (order(one) < order(other) ? -1 : 1));
}

/** Values by dotted path. A list is one value, as is an object with a dot in a key, such as `2.4`. */
export function byPath(object: JsonObject, prefix = ''): JsonObject {
  return Object.fromEntries(
    Object.entries(object).flatMap(([key, value]) =>
      isNested(value) ? Object.entries(byPath(value, `${prefix}${key}.`)) : [[prefix + key, value]],
    ),
  );
}

const isNested = (value: unknown): value is JsonObject =>
  isObject(value) && Object.keys(value).every((key) => !key.includes('.'));

/** JSON with sorted keys, so that equal values have equal text. */
export const canonical = (value: unknown): string =>
  JSON.stringify(value ?? null, (_, one: unknown) =>
    isObject(one)
      ? Object.fromEntries(Object.entries(one).sort(([a], [b]) => (a < b ? -1 : 1)))
      : one,
  );

/** The paths at which two objects differ. */
export function differingPaths(one: JsonObject, other: JsonObject) {
  const [before, after] = [byPath(one), byPath(other)];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .map((field) => ({ field, from: before[field] ?? null, to: after[field] ?? null }))
    .filter(({ from, to }) => canonical(from) !== canonical(to));
}

/** A value as a person may see it. */
export const hidingSecrets = (field: string, value: unknown) => redact({ [field]: value })[field];

/** Rules by zone pair or ruleset, since their order matters only within one. */
export function inOrder(rules: CapturedObject[]): CapturedObject[] {
  const scopeOf = ({ key }: CapturedObject) =>
    canonical((JSON.parse(key) as unknown[]).slice(0, -1));
  return rules.toSorted((one, other) => scopeOf(one).localeCompare(scopeOf(other)));
}
