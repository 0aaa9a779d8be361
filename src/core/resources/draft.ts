// Turns a tool's input into the object that it asks for, as its API would store it.
import { titleOf } from '../fleet/model.ts';
import { diffFields, holds } from '../tool/diff.ts';
import { describeNeeds } from '../tool/needs.ts';
import { whereOverwritten, withGuessesWrong } from '../tool/secret-guesses.ts';
import { listed } from '../util/choose.ts';
import { invalid, UnifiError } from '../util/errors.ts';
import { valueAt } from '../util/fields.ts';
import { omit, withChanges } from '../util/objects.ts';
import type { JsonObject } from '../util/values.ts';
import type { ClassicAdapter } from './classic-adapter.ts';
import { classicFieldsOf } from './collection.ts';
import { conform, related } from './conform.ts';
import { BeyondRelease } from './dialect.ts';
import type { ResourceEditor } from './editor.ts';
import { type Edit, edit, hasHidden, setAt } from './edits.ts';
import { objectSchema, splitClassic } from './loaded-spec.ts';
import { resolveNames } from './references.ts';
import { type Schema, shapesAt } from './schema.ts';
import type { Located } from './write-spec.ts';

export async function draft(
  editor: ResourceEditor,
  input: JsonObject,
  current?: Located,
): Promise<JsonObject> {
  const { collection, spec } = editor;
  const { flags = {}, defaults = {}, adjust, check } = spec;
  const shape = objectSchema(spec, !current, current?.id);
  const request = { ...input, input: givenObject(editor, input, shape, current) };
  const settings = current && editor.settings(current.stored);
  const { edits: asked } = edit(settings ?? {}, request, flags, shape);
  const stored = current && (await classicFields(editor, current, asked));
  // Through the Integration API, a classic field that differs sends the change the classic way.
  const classic =
    (stored && !collection.adapter && withGuessesWrong(stored, input, collection.place)) || stored;
  const before = classic ? { ...settings, classic } : settings;

  const edited = edit(before ?? {}, request, flags, shape);
  refuseRedacted(edited.edits);
  const removes = (field: string) =>
    edited.edits.some(([path, value]) => value === null && path.join('.') === field);
  const gives = (field: string) => edited.edits.some(([path]) => path.join('.') === field);
  if (!current && !spec.integrationSchemas) edited.wanted = withDefaults(edited.wanted, defaults);
  const adjustable = { wanted: edited.wanted, current, gives, removes };
  if (adjust) edited.wanted = await adjust(adjustable, collection.place);
  const { wanted, filled } = conform({ shape, before, defaults, ...edited });
  check?.(wanted, before);

  const { adapter } = collection;
  if (adapter) {
    let named = await resolveNames(wanted, before ?? {}, collection);
    const isAsked = (field: string) =>
      edited.edits.some(([path]) => related(path.join('.'), field));
    const context = { place: collection.place, current, isAsked, isBefore: () => false };
    const insisted = await adapter.backEnd.complete?.(named, context);
    for (const [path, value] of Object.entries(insisted ?? {})) {
      named = setAt(named, path.split('.'), value) as JsonObject;
    }
    return asClassicRow(editor, adapter, { before, wanted: named, filled }, current);
  }
  const parts = splitClassic(wanted);
  requireClassicUnchanged(editor, classic ?? {}, parts.classic);
  const named = await resolveNames(parts.mapped, settings ?? {}, collection);
  return (await editor.dialect(current))?.fit(named, edited.edits, defaults) ?? named;
}

/** The stored object as an update is compared with it, so that its plan confirms no guessed secret. */
export async function comparedWith(
  editor: ResourceEditor,
  input: JsonObject,
  current: Located,
): Promise<JsonObject> {
  const altered = withGuessesWrong(current.stored, input, editor.collection.place);
  if (!altered) return current.stored;
  const edited = await draft(editor, input, { ...current, stored: altered });
  return whereOverwritten(altered, edited, current.stored);
}

/** What `get` printed can be given back. Elsewhere, a field that cannot be set is a mistake. */
function givenObject(editor: ResourceEditor, input: JsonObject, shape: Schema, current?: Located) {
  const whole: JsonObject = { ...(input.input as object | undefined) };
  const ignored = editor.readOnly.filter((key) => shapesAt(shape, [key]).length === 0);
  if (!('id' in whole)) return omit(whole, ignored);
  // A copy must not take its original's id, nor the ids in its classic fields, which are a site's own.
  if (!current) return omit(whole, [...ignored, 'id', 'classic']);
  const settings = Object.keys(editor.settings(current.stored));
  const reported = editor.patches ? Object.keys(omit(current.shown, settings)) : [];
  return omit(whole, [...ignored, ...reported]);
}

/** On the Integration API they cost a request, so they are read only for an edit that names one. */
async function classicFields({ collection }: ResourceEditor, current: Located, edits: Edit[]) {
  const { adapter } = collection;
  if (adapter) return adapter.showWhole(current.stored).classic as JsonObject | undefined;
  if (!edits.some(([[first]]) => first === 'classic')) return undefined;
  return classicFieldsOf(collection, current);
}

function refuseRedacted(edits: Edit[]): void {
  const hidden = edits.find(([, value]) => hasHidden(value));
  if (!hidden) return;
  throw invalid(
    `${hidden[0].join('.')} holds a redacted secret in place of the real one.`,
    'Give the secret itself, or read the original with --show-secrets.',
  );
}

function withDefaults(wanted: JsonObject, defaults: JsonObject): JsonObject {
  return Object.entries(defaults)
    .filter(([path]) => valueAt(wanted, path) === undefined)
    .reduce((whole, [path, value]) => setAt(whole, path.split('.'), value) as JsonObject, wanted);
}

/** The caller then plans the whole change through the classic API, if that is open. */
function requireClassicUnchanged(editor: ResourceEditor, before: JsonObject, after: JsonObject) {
  const { place, resource } = editor.collection;
  const fields = diffFields(before, after, 'classic.', resource.sets).map(({ field }) => field);
  if (fields.length === 0) return;
  throw new NeedsClassic(
    'unsupported',
    `${titleOf(place)}: setting ${listed(fields)} needs the classic API.`,
    { hint: 'Nothing was changed. `unifi controller doctor` shows which APIs are open.' },
  );
}

export class NeedsClassic extends BeyondRelease {}

interface Drafted {
  before: JsonObject | undefined;
  wanted: JsonObject;
  /** The paths that took a default, which the classic API need not have. */
  filled: string[];
}

/** Translates only what differs, and refuses a field that would be lost in the translation. */
async function asClassicRow(
  { collection }: ResourceEditor,
  adapter: ClassicAdapter,
  { before = {}, wanted, filled }: Drafted,
  current?: Located,
): Promise<JsonObject> {
  const { resource, place } = collection;
  const base = current?.stored ?? (await adapter.backEnd.starter?.(place)) ?? {};
  if (!adapter.backEnd.fields)
    return withChanges(base, adapter.store(before), adapter.store(wanted));

  const [old, asked] = [splitClassic(before), splitClassic(wanted)];
  const from = current ? adapter.store(old.mapped) : {};
  // Where updates merge, a field that no longer applies stays, as in the controller's own forms.
  const mapped = withChanges(base, from, adapter.store(asked.mapped), adapter.merges);
  const next = withChanges(mapped, old.classic, asked.classic);
  const shown = adapter.show(next);
  const lost = diffFields(old.mapped, asked.mapped, '', resource.sets)
    .filter(({ field }) => !filled.some((path) => related(path, field)))
    .filter(({ field, to }) => !holds(valueAt(shown, field), to, resource.sets, field))
    .map(({ field }) => field);
  if (lost.length === 0) return next;
  const needs = describeNeeds({ ...resource.needs, classic: false });
  throw new UnifiError(
    'unsupported',
    `${titleOf(place)}: setting ${listed(lost)} needs ${needs}.`,
    {
      hint: 'This change goes through the classic API. Leave that out, or set its counterpart with --set classic.FIELD=VALUE.',
    },
  );
}
