// A follow-up step that updates another object, as that object's own update tool would.
import type { ApiKind } from '../tool/needs.ts';
import { listed } from '../util/choose.ts';
import { UnifiError } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import { applyChange, verifyChange } from './apply.ts';
import { locate, openCollection } from './collection.ts';
import { draft } from './draft.ts';
import { ResourceEditor } from './editor.ts';
import { loadSpec } from './loaded-spec.ts';
import type { Place } from './place.ts';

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
  const collection = await openCollection(name, place, way);
  const { resource } = collection;
  const editor = new ResourceEditor(collection, await loadSpec(resource, resource.write ?? {}));
  const current = await locate(collection, id);
  const next = await draft(editor, { input: fields(current.shown) }, current);
  const plan = await editor.planUpdate(current, next);
  if (plan.steps.length === 0) return;
  const verification = await verifyChange(editor, plan, await applyChange(editor, plan));
  if (verification.status !== 'mismatch') return;
  const lost = listed(verification.mismatches?.map(({ field }) => field) ?? []);
  throw new UnifiError('api_error', verification.detail ?? `The controller did not keep ${lost}.`);
}
