// The tools that list a resource and read one of it.
import * as z from 'zod';
import { window } from '../tool/inputs.ts';
import { wayFor } from '../tool/needs.ts';
import { defineTool } from '../tool/tool.ts';
import { windowOf } from '../unifi/paging.ts';
import { orElse } from '../util/errors.ts';
import { valueAt } from '../util/fields.ts';
import type { JsonObject } from '../util/values.ts';
import { type Collection, listBeside, lookUp, openCollection } from './collection.ts';
import { deviceInput, itemId, onDevice } from './embedded.ts';
import type { Place } from './place.ts';
import { referenceAt, withReferenceNames } from './references.ts';
import { loadResource } from './registry.ts';
import { nameOf, needsForOne, operationsOf, type Resource } from './resource.ts';
import { keyIn } from './singleton.ts';
import { textOrNumber } from './text-or-number.ts';

export const filterInput = z
  .string()
  .trim()
  .min(1)
  .optional()
  .describe("A filter in the vendor's syntax, such as name.like('Guest*')");

const namesInput = z.boolean().optional().describe('Show names in place of the ids it refers to');

const portableInput = z
  .boolean()
  .optional()
  .describe('Show it as `input` for another site: names for ids, no secrets');

/** The input that names one of a resource. */
export function reference({ nouns, naming }: Resource) {
  const { names = ['name'], mac, ip } = naming ?? {};
  const ways = [...names, mac && 'MAC', ip && 'IP'].filter(Boolean).join(', ');
  return z
    .string()
    .trim()
    .min(1)
    .describe(`The ${nouns[0]}: its ${ways && `${ways} or `}id`);
}

/** The inputs that choose one. An embedded item is chosen by its device too. */
export function choosingInputs(resource: Resource) {
  return {
    ...(resource.embedded && { device_id: deviceInput }),
    [resource.argument]: resource.embedded
      ? textOrNumber(reference(resource))
      : reference(resource),
  };
}

/** What to look for in the collection, given those inputs. */
export async function queryOf(collection: Collection, input: JsonObject): Promise<string> {
  const query = String(input[collection.resource.argument]);
  if (collection.resource.singleton) return keyIn(collection, query);
  const { device_id } = input;
  const isOnDevice = collection.resource.embedded && typeof device_id === 'string';
  return isOnDevice ? itemId(collection, device_id, query) : query;
}

export function readTools(resource: Resource) {
  const { list, get } = resource;
  return [...(list ? [listTool(resource, list)] : []), ...(get ? [getTool(resource, get)] : [])];
}

function listTool(
  resource: Resource,
  { description, filters = {} }: NonNullable<Resource['list']>,
) {
  const { names, nouns, module, target, tags, fields, needs, cacheSeconds } = resource;
  const filterSince = resource.integration?.filterSince;
  return defineTool({
    name: `list_${names[1]}`,
    module,
    tier: 'read',
    description,
    tags,
    target,
    needs,
    operations: operationsOf(resource, 'GET'),
    input: {
      ...(resource.embedded && { device_id: deviceInput.optional() }),
      ...Object.fromEntries(Object.entries(filters).map(([name, { input }]) => [name, input])),
      ...window,
      ...(filterSince && { filter: filterInput }),
    },
    fields,
    cacheSeconds,
    async run(input, place: Place) {
      const { filter, device_id } = input as { filter?: string; device_id?: string };
      if (filter) await wayFor({ integration: filterSince }, place, `filtering ${nouns[1]}`);
      const collection = await openCollection(resource, place);
      const tests = Object.entries(filters).flatMap(([name, narrowing]) => {
        const given = valueAt(input, name);
        return given === undefined ? [] : (row: JsonObject) => narrowing.passes(row, given);
      });
      // The controller cannot apply these filters, so the limit has to come after them.
      const asked = tests.length > 0 ? {} : input;
      const page = device_id
        ? windowOf(await onDevice(collection, device_id), asked)
        : await collection.list(asked, filter);
      const data = (await resource.complete?.(page.data, place)) ?? page.data;
      const passing = data.filter((row) => tests.every((passes) => passes(row)));
      const shown = tests.length > 0 ? windowOf(passing, input) : { ...page, data };
      return { ...shown, data: await withNames(shown.data, collection) };
    },
  });
}

function getTool(resource: Resource, { description }: NonNullable<Resource['get']>) {
  const { names, nouns, module, target, tags, cacheSeconds } = resource;
  const needs = needsForOne(resource);
  return defineTool({
    name: `get_${names[0]}`,
    module,
    tier: 'read',
    description,
    tags,
    target,
    needs,
    operations: operationsOf(resource, 'GET', '/{id}'),
    input: {
      ...choosingInputs(resource),
      ...(resource.references && { names: namesInput }),
      ...((resource.write?.create ?? resource.write?.update) && { portable: portableInput }),
    },
    cacheSeconds,
    async run(input, place: Place) {
      const way = await wayFor(needs, place, `reading ${nouns[1]}`);
      const collection = await openCollection(resource, place, way);
      const query = await queryOf(collection, input);
      if (input.portable) {
        const { lookUpPortable } = await import('./portable.ts');
        return lookUpPortable(collection, query);
      }
      const found = await lookUp(collection, query);
      const shown = (await resource.complete?.([found], place))?.[0] ?? found;
      return input.names ? orElse(namedWhole(shown, collection), shown) : shown;
    },
  });
}

/** The ids under `classic` are the classic API's, whichever API gave the rest. */
async function namedWhole({ classic, ...mapped }: JsonObject, collection: Collection) {
  const [named] = await withReferenceNames([mapped], collection);
  if (classic === undefined) return { ...named };
  const [more] = await withReferenceNames([{ classic }], { ...collection, way: 'classic' });
  return { ...named, ...more };
}

/** A path that starts with a list of objects gives one value for each of them. */
function idsAt(row: JsonObject, path: string): unknown {
  const [first = '', ...rest] = path.split('.');
  const items = row[first];
  if (!Array.isArray(items) || rest.length === 0) return valueAt(row, path);
  return items.map((item) => valueAt(item, rest.join('.')));
}

async function withNames(rows: JsonObject[], collection: Collection) {
  const { list, references = {} } = collection.resource;
  const lists = new Map<string, JsonObject[]>();
  for (const [field, path] of Object.entries(list?.named ?? {})) {
    const to = referenceAt(references, path);
    if (!to) throw new Error(`${path} is not among the resource's references.`);
    const other = await loadResource(collection.place.runtime, to.resource);
    if (!lists.has(to.resource) && rows.some((row) => idsAt(row, path))) {
      lists.set(to.resource, await listBeside(collection, to.resource));
    }
    const known = (lists.get(to.resource) ?? []).filter((row) => row[to.by]);
    const names = new Map(known.map((row) => [row[to.by], nameOf(other, row)]));
    const name = (id: unknown) => names.get(id) ?? null;
    rows = rows.map((row) => {
      const ids = idsAt(row, path);
      return { ...row, [field]: Array.isArray(ids) ? ids.map(name) : name(ids) };
    });
  }
  return rows;
}
