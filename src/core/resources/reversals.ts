// What reverses a change to one object, and the plans that carry those reversals out.
import { isDeepStrictEqual } from 'node:util';
import type { ApiKind } from '../tool/needs.ts';
import type { Plan } from '../tool/plan.ts';
import { UnifiError } from '../util/errors.ts';
import { valueAt } from '../util/fields.ts';
import { omit, withChanges } from '../util/objects.ts';
import type { JsonObject } from '../util/values.ts';
import { withGoneFieldsCleared } from './classic-clearing.ts';
import { type Collection, locate } from './collection.ts';
import { twinsOf } from './duplicates.ts';
import type { Pending, ResourceEditor } from './editor.ts';
import { setAt } from './edits.ts';
import { objectSchema, rowSchema } from './loaded-spec.ts';
import { mendReferences } from './lost-references.ts';
import { fetchIfThere } from './read-back.ts';
import type { ReferredObject } from './references.ts';
import { nameOf } from './resource.ts';
import { problemsOf, shapesAt } from './schema.ts';
import type { Located } from './write-spec.ts';

/** Stored in the journal. Records from 0.1.0 have only `way`, `stored` and `namesakes`. */
export interface BeforeState {
  way: ApiKind;
  /** The object in that API's form: as it was or, for a creation, as it was sent. */
  stored: JsonObject;
  /** For an update, the object as it was asked to be. */
  sent?: JsonObject | undefined;
  /** For a creation or a deletion, the ids of the objects that had its name beforehand. */
  namesakes?: unknown[] | undefined;
  /** For a creation, once it is known. */
  id?: string | undefined;
  /** For a creation or an update, the names of the fields that the object was left with. */
  fields?: string[];
  /** For a deletion, the objects that it referred to. */
  referred?: ReferredObject[];
  /** For a deletion through the Integration API, the fields that only the classic API showed. */
  classic?: JsonObject | undefined;
  /** From the resource's `remember` hook. */
  remembered?: unknown;
}

const NEW_ID = 'It comes back with a new id, so whatever referred to it must be set again.';

/** Puts back the fields that the update changed. Every other field stays as it is now. */
export function planRevert(
  editor: ResourceEditor,
  current: Located,
  { stored, sent }: BeforeState,
): Promise<Plan<Pending>> {
  if (!sent) return editor.planUpdate(current, stored);
  if (editor.collection.adapter) {
    return editor.planUpdate(current, withChanges(current.stored, sent, stored));
  }
  const before = editor.settings(stored);
  const reverted = withChanges(editor.settings(current.stored), editor.settings(sent), before);
  // The controller may have filled in fields of a variant, such as WPA2, that is now being left.
  const shape = objectSchema(editor.spec, false);
  const wanted = problemsOf(shape, reverted)
    .filter(({ kind, path }) => kind === 'unknown' && shapesAt(shape, path).length > 0)
    .filter(({ path }) => valueAt(before, path.join('.')) === undefined)
    .reduce((whole, { path }) => setAt(whole, path, null) as JsonObject, reverted);
  return editor.planUpdate(current, { ...unsettable(editor, current), ...wanted });
}

/** Hooks see these too, such as the id and whether it is the default network. */
function unsettable(editor: ResourceEditor, { stored, shown }: Located): JsonObject {
  const settings = editor.settings(stored);
  return Object.fromEntries(Object.entries(shown).filter(([key]) => !(key in settings)));
}

export async function planRecreation(
  editor: ResourceEditor,
  image: BeforeState,
): Promise<Plan<Pending>> {
  const { collection, spec } = editor;
  const { id } = collection.show(image.stored);
  // The deletion was never applied.
  if (typeof id === 'string' && (await fetchIfThere(collection, id))) return { steps: [] };
  await refuseNamesake(collection, image);
  const { stored, warnings } = await mendReferences(editor, image.stored, image.referred ?? []);
  const plan = await editor.planCreate(editor.state(stored), await twinsOf(editor, stored));
  return {
    ...plan,
    warnings: [...(plan.warnings ?? []), ...warnings, spec.remove?.caveat ?? NEW_ID],
  };
}

/** Where the creation's reply never came, the object is found by its key. */
export async function planRemoval(
  editor: ResourceEditor,
  { id, stored, namesakes = [] }: BeforeState,
): Promise<Plan<Pending>> {
  const made = id ?? (await twinsOf(editor, stored)).find((row) => !namesakes.includes(row.id))?.id;
  if (typeof made !== 'string') return { steps: [] };
  return editor.planDelete(await locate(editor.collection, made));
}

export async function idsNamed(collection: Collection, name: string): Promise<unknown[]> {
  const { data } = await collection.list();
  return data.filter((row) => nameOf(collection.resource, row) === name).map(({ id }) => id);
}

/** Names need not be unique, so only one that was not there at the deletion counts. */
async function refuseNamesake(collection: Collection, { stored, namesakes = [] }: BeforeState) {
  const { resource } = collection;
  const name = nameOf(resource, collection.show(stored));
  if ((await idsNamed(collection, name)).every((id) => namesakes.includes(id))) return;
  throw new UnifiError('conflict', `There is a new ${resource.nouns[0]} named ${name}.`, {
    hint: 'Rename or delete that one first, if the old one is to come back.',
  });
}

/**
 * A classic field cannot be removed, so undoing a later change leaves behind those that it added.
 * They must not make the object count as changed since, or one undo could never follow another.
 */
export function ignoringLeftovers(
  editor: ResourceEditor,
  plan: Plan<Pending>,
  { fields }: BeforeState,
): Plan<Pending> {
  const { adapter } = editor.collection;
  const [step, ...followUps] = plan.steps;
  const current = step?.data.current;
  if (!step || !current || !fields || !adapter?.merges) return plan;
  const now = editor.state(current.stored);
  const added = Object.keys(omit(now, fields));
  const schema = rowSchema(editor.spec, current.id);
  const undone = withGoneFieldsCleared(
    adapter,
    schema,
    current.stored,
    omit(current.stored, added),
  );
  const leftovers = added.filter((key) => isDeepStrictEqual(undone[key], now[key]));
  return { ...plan, steps: [{ ...step, before: omit(now, leftovers) }, ...followUps] };
}
