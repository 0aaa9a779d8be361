// A deleted object may refer to others that have been deleted since. This mends what it safely can.
import { UnifiError } from '../util/errors.ts';
import { valueAt } from '../util/fields.ts';
import type { JsonObject } from '../util/values.ts';
import { listBeside } from './collection.ts';
import type { ResourceEditor } from './editor.ts';
import { type ReferredObject, referredBy } from './references.ts';
import { loadResource } from './registry.ts';
import { nameOf } from './resource.ts';

/** `referred` is what the object referred to when it was deleted. */
export async function mendReferences(
  editor: ResourceEditor,
  stored: JsonObject,
  referred: ReferredObject[],
): Promise<{ stored: JsonObject; warnings: string[] }> {
  const { collection, spec } = editor;
  const now = await referredBy(editor.settings(stored), collection);
  const lost = referred.filter(
    ({ id, name }) => name && now.some((one) => one.id === id && !one.name),
  );
  const warnings = new Set<string>();
  for (const { id, name, path, resource: plural } of lost) {
    const resource = await loadResource(collection.place.runtime, plural);
    const what = `${resource.nouns[0]} ${String(name)}`;
    const rows = await listBeside(collection, plural);
    const [namesake, ...others] = rows.filter((row) => nameOf(resource, row) === name);
    if (namesake && others.length === 0) {
      stored = replacing(stored, id, namesake.id);
      warnings.add(`It refers to the new ${what}, since the one that it had has been deleted.`);
      continue;
    }
    // A rule with an empty filter could match all traffic, so a list must keep an item.
    const list = valueAt(editor.settings(stored), path);
    const mayShrink =
      Array.isArray(list) && (list.length > 1 || Array.isArray(spec.defaults?.[path]));
    if (!mayShrink) {
      const own = nameOf(collection.resource, collection.show(stored));
      throw new UnifiError(
        'conflict',
        `${own} cannot come back without the ${what}, which has been deleted.`,
        {
          hint: 'Undo that deletion first (see `unifi undo list`), or create it again under the same name.',
        },
      );
    }
    stored = replacing(stored, id, undefined);
    warnings.add(`It comes back without the ${what}, which has been deleted.`);
  }
  return { stored, warnings: [...warnings] };
}

/** With no replacement, the id is taken out. */
function replacing(stored: JsonObject, id: string, replacement: unknown): JsonObject {
  return JSON.parse(JSON.stringify(stored), (_, value: unknown) => {
    if (Array.isArray(value)) return value.filter((item) => item !== undefined) as unknown;
    return value === id ? replacement : value;
  }) as JsonObject;
}
