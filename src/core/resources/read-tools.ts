// The tools that list a resource and read one of it.
import * as z from 'zod';
import { window } from '../tool/inputs.ts';
import { wayFor } from '../tool/needs.ts';
import { defineTool } from '../tool/tool.ts';
import { valueAt } from '../util/fields.ts';
import type { JsonObject } from '../util/values.ts';
import { lookUp, openCollection } from './collection.ts';
import { nameOf, needsOf, operationsOf, type Place, type Resource } from './resource.ts';

export const filterInput = z
  .string()
  .trim()
  .min(1)
  .optional()
  .describe("A filter in the vendor's syntax, such as name.like('Guest*')");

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

export function argumentOf({ argument, names }: Resource): string {
  return argument ?? `${names[0]}_id`;
}

export function readTools(resource: Resource) {
  return [listTool(resource), ...(resource.get ? [getTool(resource, resource.get)] : [])];
}

function listTool(resource: Resource) {
  const { names, nouns, module, target, tags, fields, list } = resource;
  return defineTool({
    name: `list_${names[1]}`,
    aliases: list.aliases,
    module,
    tier: 'read',
    description: list.description,
    tags,
    target,
    needs: needsOf(resource),
    operations: operationsOf(resource, 'GET'),
    input: { ...window, ...(list.filter && { filter: filterInput }) },
    fields,
    cacheSeconds: resource.cacheSeconds,
    async run(input, place: Place) {
      const filter = input.filter as string | undefined;
      if (filter) await wayFor({ integration: list.filter }, place, `filtering ${nouns[1]}`);
      const page = await (await openCollection(resource, place)).list(input, filter);
      const rows = (await resource.complete?.(page.data, place)) ?? page.data;
      return { ...page, data: await withNames(rows, resource, place) };
    },
  });
}

function getTool(resource: Resource, { description, aliases }: NonNullable<Resource['get']>) {
  const { names, module, target, tags } = resource;
  const argument = argumentOf(resource);
  return defineTool({
    name: `get_${names[0]}`,
    aliases,
    module,
    tier: 'read',
    description,
    tags,
    target,
    needs: needsOf(resource),
    operations: operationsOf(resource, 'GET', '/{id}'),
    input: { [argument]: reference(resource) },
    cacheSeconds: resource.cacheSeconds,
    async run(input, place: Place) {
      const collection = await openCollection(resource, place);
      const shown = await lookUp(collection, String(input[argument]));
      return (await resource.complete?.([shown], place))?.[0] ?? shown;
    },
  });
}

async function withNames(rows: JsonObject[], { list }: Resource, place: Place) {
  const known = new Map<Resource, Map<unknown, string>>();
  for (const [field, [path, other]] of Object.entries(list.named ?? {})) {
    if (!known.has(other) && rows.some((row) => valueAt(row, path))) {
      const { data } = await (await openCollection(other, place)).list();
      known.set(
        other,
        new Map(data.filter(({ id }) => id).map((row) => [row.id, nameOf(other, row)])),
      );
    }
    const name = (id: unknown) => known.get(other)?.get(id) ?? null;
    rows = rows.map((row) => {
      const ids = valueAt(row, path);
      return { ...row, [field]: Array.isArray(ids) ? ids.map(name) : name(ids) };
    });
  }
  return rows;
}
