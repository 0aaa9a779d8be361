// A resource's `write` declaration with its schemas loaded.
import { memoize } from '../util/memoize.ts';
import type { JsonObject } from '../util/values.ts';
import { operationsOf, type Resource } from './resource.ts';
import { ownShape, type Schema, shapeFor } from './schema.ts';
import type { IntegrationSchemas, WriteSpec } from './write-spec.ts';

export interface LoadedSpec extends WriteSpec {
  resource: Resource;
  integrationSchemas: IntegrationSchemas | undefined;
  classicValidators: Schema | undefined;
}

const ANY_OBJECT: Schema = { type: 'object' };

export async function loadSpec(resource: Resource, spec: WriteSpec): Promise<LoadedSpec> {
  const [integrationSchemas, classicValidators] = await Promise.all([
    spec.schemas?.(),
    spec.classicSchema?.(),
  ]);
  return { ...spec, resource, integrationSchemas, classicValidators };
}

export function operationOf({ resource, update }: LoadedSpec, creating: boolean): string {
  const [operation = ''] =
    creating || !update
      ? operationsOf(resource, 'POST')
      : operationsOf(resource, update.method ?? 'PUT', '/{id}');
  return operation;
}

/** The validators of a classic row. A singleton's depend on its key, which is its `id`. */
export function rowSchema({ resource, classicValidators }: LoadedSpec, id?: unknown): Schema {
  if (!resource.singleton) return classicValidators ?? ANY_OBJECT;
  return ownShape(classicValidators?.fields, String(id)) ?? ANY_OBJECT;
}

/** The schema of an object as it is shown, and so as a person edits it. */
export function objectSchema(spec: LoadedSpec, creating: boolean, id?: unknown): Schema {
  const { integrationSchemas, required = [] } = spec;
  if (integrationSchemas) return creating ? creationSchema(spec) : updateSchema(spec);
  const schema = rowSchema(spec, id);
  return creating ? { ...schema, required: [...(schema.required ?? []), ...required] } : schema;
}

const creationSchema = memoize((spec: LoadedSpec) => integrationSchema(spec, true));
const updateSchema = memoize((spec: LoadedSpec) => integrationSchema(spec, false));

function integrationSchema(spec: LoadedSpec, creating: boolean): Schema {
  const schema = shapeFor(spec.integrationSchemas?.shapes ?? {}, operationOf(spec, creating));
  return spec.resource.classic?.fields ? withField(schema, 'classic', rowSchema(spec)) : schema;
}

function withField(schema: Schema, name: string, field: Schema): Schema {
  if (!schema.variants) return { ...schema, fields: { ...schema.fields, [name]: field } };
  const variants = Object.entries(schema.variants).map(
    ([tag, variant]) => [tag, withField(variant, name, field)] as const,
  );
  return { ...schema, variants: Object.fromEntries(variants) };
}

/** The `classic` fields that an object carries, and the rest. */
export function splitClassic({ classic, ...mapped }: JsonObject) {
  return { mapped, classic: { ...(classic as JsonObject | undefined) } };
}
