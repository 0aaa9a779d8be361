// Follow-up steps that update an object, as its own update tool would.
import type { ApiKind } from '../tool/needs.ts';
import type { Plan } from '../tool/plan.ts';
import { listed } from '../util/choose.ts';
import { UnifiError } from '../util/errors.ts';
import { withChanges } from '../util/objects.ts';
import type { JsonObject } from '../util/values.ts';
import { applyChange, verifyChange } from './apply.ts';
import { locate, locateAgain, openCollection } from './collection.ts';
import { draft } from './draft.ts';
import { type Pending, ResourceEditor } from './editor.ts';
import { loadSpec } from './loaded-spec.ts';
import type { Place } from './place.ts';
import { nameOf, type Resource } from './resource.ts';
import type { FollowUp } from './write-spec.ts';

interface OtherObject {
  /** The resource's plural name. */
  resource: string;
  id: string;
  way: ApiKind;
}

/** `fields` gives the values to merge into the object as it is now. Throws if they do not stick. */
export async function updateOther(
  { resource: name, id, way }: OtherObject,
  place: Place,
  fields: (shown: JsonObject) => JsonObject,
): Promise<void> {
  const editor = await editorOf(name, place, way);
  const current = await locate(editor.collection, id);
  const next = await draft(editor, { input: fields(current.shown) }, current);
  await applyAndVerify(editor, await editor.planUpdate(current, next));
}

/** The Integration API recreates only what its shape holds, so the rest is put back afterwards. */
export function restoringClassicFields(
  resource: Resource,
  shown: JsonObject,
  classic: JsonObject,
): FollowUp {
  const name = nameOf(resource, shown);
  return {
    summary: `Restore the settings of ${name} that only the classic API has`,
    name,
    async apply(id, place) {
      const editor = await editorOf(resource, place, 'classic');
      const current = await locateAgain(editor.collection, { id, stored: shown, shown });
      const next = withChanges(current.stored, {}, classic);
      await applyAndVerify(editor, await editor.planUpdate(current, next));
    },
  };
}

async function editorOf(named: Resource | string, place: Place, way: ApiKind) {
  const collection = await openCollection(named, place, way);
  const { resource } = collection;
  return new ResourceEditor(collection, await loadSpec(resource, resource.write ?? {}));
}

async function applyAndVerify(editor: ResourceEditor, plan: Plan<Pending>): Promise<void> {
  if (plan.steps.length === 0) return;
  const verification = await verifyChange(editor, plan, await applyChange(editor, plan));
  if (verification.status !== 'mismatch') return;
  const lost = listed(verification.mismatches?.map(({ field }) => field) ?? []);
  throw new UnifiError('api_error', verification.detail ?? `The controller did not keep ${lost}.`);
}
