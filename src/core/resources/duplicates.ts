// Makes a repeated creation safe: it changes nothing, or is refused.
import { isDeepStrictEqual } from 'node:util';
import { titleOf } from '../fleet/model.ts';
import { findEntry } from '../tool/catalogue.ts';
import { mayReadSecrets } from '../tool/attendance.ts';
import { holds } from '../tool/diff.ts';
import { withGuessesWrong } from '../tool/secret-guesses.ts';
import { listed } from '../util/choose.ts';
import { UnifiError } from '../util/errors.ts';
import { valueAt } from '../util/fields.ts';
import { isSecretField } from '../util/redact.ts';
import type { JsonObject } from '../util/values.ts';
import type { ResourceEditor } from './editor.ts';
import { mismatchesOf } from './read-back.ts';
import { nameOf } from './resource.ts';

/** The listed objects that have the same key as `stored`. */
export async function twinsOf(
  { collection }: ResourceEditor,
  stored: JsonObject,
): Promise<JsonObject[]> {
  const keyOf = collection.resource.key;
  const key = keyOf(collection.show(stored));
  return (await collection.list()).data.filter((row) => isDeepStrictEqual(keyOf(row), key));
}

/** The twin that already is what `next` asks for, as it is shown. Throws if none is. */
export async function identicalTwin(
  editor: ResourceEditor,
  twins: JsonObject[],
  next: JsonObject,
  input: JsonObject,
  updateTool: string,
): Promise<JsonObject> {
  const { collection } = editor;
  const { resource, place } = collection;
  let fields: string[] = [];
  for (const twin of twins) {
    // A list's rows are only summaries. One with no id cannot be read in full.
    const stored = typeof twin.id === 'string' ? await collection.fetch(twin.id) : twin;
    fields = differences(editor, withGuessesWrong(stored, input, place) ?? stored, next);
    if (fields.length === 0) return collection.show(stored);
  }

  const what = `${resource.nouns[0]} ${nameOf(resource, collection.show(next))}`;
  const command = findEntry(updateTool)?.command;
  const update = command ? `\`unifi ${command}\`` : updateTool;
  const differs = !mayReadSecrets(place) && fields.some(isSecretField) ? 'may differ' : 'differs';
  throw new UnifiError(
    'conflict',
    `${titleOf(place)}: the ${what} exists already, and ${differs} in ${listed(fields)}.`,
    {
      hint: `Change it with ${update}, or add --allow-duplicate to make another.`,
      details: { existing_ids: twins.map(({ id }) => id ?? null), fields },
    },
  );
}

/** What the controller filled in is no difference. A restriction that was not asked for is one. */
function differences(editor: ResourceEditor, stored: JsonObject, next: JsonObject): string[] {
  const { sets, restrictions = [] } = editor.collection.resource;
  const actual = editor.settings(stored);
  const wanted = { ...editor.settings(next), id: actual.id };
  const isAbsent = (object: JsonObject, path: string) => holds(valueAt(object, path), null);
  const classic = editor
    .classicChanges(undefined, next)
    .filter(({ field }) => field.startsWith('classic.'))
    .filter(({ field, to }) => {
      // A row may lack a switch that is off.
      const held = valueAt({ classic: stored }, field) ?? (to === false ? false : null);
      return !holds(held, to, sets, field);
    });
  return [
    ...classic.map(({ field }) => field),
    ...mismatchesOf(actual, wanted, {}, sets).map(({ field }) => field),
    ...restrictions.filter((path) => isAbsent(wanted, path) && !isAbsent(actual, path)),
  ];
}
