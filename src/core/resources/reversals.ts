// What reverses a change to one object, and the plans that carry those reversals out.
import type { ApiKind } from '../tool/needs.ts';
import type { Plan } from '../tool/plan.ts';
import { UnifiError } from '../util/errors.ts';
import { valueAt } from '../util/fields.ts';
import { withChanges } from '../util/objects.ts';
import type { JsonObject } from '../util/values.ts';
import { type Collection, locate } from './collection.ts';
import { twinsOf } from './duplicates.ts';
import type { Pending, ResourceEditor } from './editor.ts';
import { setAt } from './edits.ts';
import { objectSchema } from './loaded-spec.ts';
import { fetchIfThere } from './read-back.ts';
import { referredBy } from './references.ts';
import { nameOf } from './resource.ts';
import { problemsOf, shapesAt } from './schema.ts';
import type { Located } from './write-spec.ts';

/** Stored in the journal. Records from 0.1.0 have neither `sent` nor `remembered`. */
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
  await refuseLostReferences(editor, image);
  const plan = await editor.planCreate(
    editor.state(image.stored),
    await twinsOf(editor, image.stored),
  );
  return { ...plan, warnings: [...(plan.warnings ?? []), spec.remove?.caveat ?? NEW_ID] };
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

/** Without what it referred to, a rule could match more traffic than it did, so none is dropped. */
async function refuseLostReferences(editor: ResourceEditor, { stored }: BeforeState) {
  const { collection } = editor;
  const referred = await referredBy(editor.settings(stored), collection);
  const lost = referred.find(({ name }) => name === undefined);
  if (!lost) return;
  const name = nameOf(collection.resource, collection.show(stored));
  throw new UnifiError(
    'conflict',
    `${name} cannot come back, because the ${lost.noun} in its ${lost.path} has been deleted.`,
    { hint: 'Undo that deletion first (see `unifi undo list`), or create it again by hand.' },
  );
}
