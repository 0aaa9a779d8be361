// Sends a planned change to one object, and reads it back.
import { sleep } from '../platform/http/waiting.ts';
import type { Plan, Verification } from '../tool/plan.ts';
import { object } from '../unifi/decode/fields.ts';
import { UnifiError } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import { twinsOf } from './duplicates.ts';
import { mainStep, type Pending, type ResourceEditor } from './editor.ts';
import { setAt } from './edits.ts';
import { compare, fetchIfThere, verifyGone } from './read-back.ts';

export async function applyChange(editor: ResourceEditor, plan: Plan<Pending>) {
  const { target, data } = mainStep(plan);
  const reply = await editor.collection.send(data.request);
  const result = data.next
    ? await resultOf(editor, data, await afterLag(editor, reply))
    : { id: data.current?.id, name: target.name, deleted: true };
  for (const { summary, apply } of data.followUps) {
    try {
      if (typeof result.id !== 'string') throw new UnifiError('not_found', 'Its id is not known.');
      await apply(result.id, editor.collection.place);
    } catch (error) {
      // The main change has been made, so the read-back reports this and the call does not fail.
      if (!(error instanceof UnifiError) || error.code === 'interrupted') throw error;
      data.failures.push(`"${summary}" failed: ${error.message}`);
    }
  }
  if (data.followUps.length === 0 || !data.next || typeof result.id !== 'string') return result;
  // A follow-up may have changed it, as a move changes a rule's index.
  const { collection } = editor;
  return collection.fetch(result.id).then(
    (stored) => collection.show(stored),
    () => result,
  );
}

async function resultOf(
  editor: ResourceEditor,
  { current, next = {}, twinIds = [] }: Pending,
  reply: JsonObject,
): Promise<JsonObject> {
  const { collection } = editor;
  const [answered, asked] = [collection.show(reply), collection.show(next)];
  if (typeof answered.id === 'string') return answered;
  if (current) return { ...asked, id: current.id };

  // A reply with no object has followed both a real creation and none, so only the list can tell.
  const twins = await twinsOf(editor, next).catch(() => undefined);
  if (!twins) return { ...asked, id: null };
  const made = twins.find(({ id }) => !twinIds.includes(id));
  return made ? { ...asked, ...made } : { ...asked, id: null, created: false };
}

/** The result, the read-back and the undo all need the object as it ends up. */
async function afterLag({ collection, spec }: ResourceEditor, reply: JsonObject) {
  if (!spec.lagMs) return reply;
  // The change has been made, so an interruption or a failed read must not report it as failed.
  return sleep(spec.lagMs, collection.place.signal)
    .then(() => collection.fetch(String(collection.show(reply).id)))
    .catch(() => reply);
}

export async function verifyChange(
  editor: ResourceEditor,
  plan: Plan<Pending>,
  { id, created }: JsonObject,
): Promise<Verification> {
  const { collection } = editor;
  const { target, data } = mainStep(plan);
  const { current, next, failures } = data;
  if (failures.length > 0) return { status: 'mismatch', detail: failures.join(' ') };
  if (!next) return verifyGone(collection, current?.id ?? '');
  if (typeof id !== 'string' && created !== false) {
    return { status: 'accepted', detail: 'It could not be read back: its id is not known.' };
  }
  const stored = typeof id === 'string' && (await fetchIfThere(collection, id));
  if (!stored) {
    const what = `${collection.resource.nouns[0]} ${target.name}`;
    return { status: 'mismatch', detail: `The controller took the request, but has no ${what}.` };
  }
  const actual = editor.settings(stored);
  // A new object's id is the controller's to give, whatever the request had to say.
  const wanted = editor
    .classicChanges(current?.stored, next)
    .reduce<unknown>((whole, { field, to }) => setAt(whole, field.split('.'), to), {
      ...editor.settings(next),
      id: actual.id,
    });
  const before = current && editor.settings(current.stored);
  return compare({ ...actual, classic: stored }, object(wanted), before, collection.resource.sets);
}
