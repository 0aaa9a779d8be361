// As much of OpenAPI 3 and Swagger 2 as it takes to find operations and example values.
import { unescape } from 'node:querystring';
import * as z from 'zod';
import { invalid } from '../../util/errors.ts';
import { isObject, type JsonObject } from '../../util/values.ts';

const VERBS = ['get', 'post', 'put', 'patch', 'delete', 'options', 'head', 'trace'];
const LONGEST_CHAIN = 32;
/** Schemas refer to each other, so an example built from them could be of any size. */
const MOST_SCHEMAS = 2000;

/** Why one operation cannot be made into a request. */
export class Unusable extends Error {}

export interface Operation {
  method: string;
  path: string;
  id: string | undefined;
  definition: JsonObject;
  /** Its path's parameters, which its own override. */
  inherited: unknown;
}

const parameter = z.looseObject({
  name: z.string(),
  in: z.string(),
  required: z.boolean().optional(),
  explode: z.boolean().optional(),
});
export type Parameter = z.output<typeof parameter>;

export const objectOf = (value: unknown) => (isObject(value) ? value : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export class ApiDescription {
  readonly #root: JsonObject;

  constructor(document: unknown, source: string) {
    this.#root = objectOf(document);
    if ((this.#root.openapi ?? this.#root.swagger) === undefined || !isObject(this.#root.paths)) {
      throw invalid(
        `${source} is not an OpenAPI description.`,
        'It needs `openapi` (or `swagger`) and `paths` at its top.',
      );
    }
  }

  /** Only the path of its server: where the load goes is never the file's to say. */
  get basePath(): string {
    const { url = this.#root.basePath, variables } = objectOf(listOf(this.#root.servers)[0]);
    if (typeof url !== 'string') return '';
    const filled = url.replace(/\{([^{}]*)\}/g, (whole, name: string) => {
      const { default: value } = objectOf(objectOf(variables)[name]);
      return typeof value === 'string' ? value : whole;
    });
    const path = filled.replace(/^([^/]*\/\/)?[^/]*/, '').replace(/\/$/, '');
    return path.includes('{') ? '' : path;
  }

  /** `onUnusable` hears of paths that are described elsewhere. */
  operations(onUnusable: (path: string, reason: string) => void): Operation[] {
    const paths = Object.entries(objectOf(this.#root.paths)).filter(([path]) => path[0] === '/');
    return paths.flatMap(([path, node]) => {
      try {
        const item = this.resolve(node);
        return VERBS.filter((verb) => isObject(item[verb])).map((verb) => {
          const definition = objectOf(item[verb]);
          const id = z.string().safeParse(definition.operationId).data;
          return { method: verb.toUpperCase(), path, id, definition, inherited: item.parameters };
        });
      } catch (error) {
        if (!(error instanceof Unusable)) throw error;
        onUnusable(path, error.message);
        return [];
      }
    });
  }

  parameters({ inherited, definition }: Operation): Parameter[] {
    const all = [...listOf(inherited), ...listOf(definition.parameters)].map((node) => {
      const parsed = parameter.safeParse(this.resolve(node));
      if (!parsed.success) throw new Unusable('a parameter lacks its name or place');
      return parsed.data;
    });
    return [...new Map(all.map((one) => [`${one.in} ${one.name}`, one])).values()];
  }

  /** Follows references within the document. No other file or URL is ever opened. */
  resolve(start: unknown): JsonObject {
    let node = objectOf(start);
    for (let step = 0; typeof node.$ref === 'string'; step++) {
      const { $ref, ...beside } = node;
      if (!$ref.startsWith('#/')) throw new Unusable(`it refers to another file, ${$ref}`);
      const keys = $ref.slice(2).split('/').map(decodePointer);
      const found = keys.reduce<unknown>((at, key) => (Object(at) as JsonObject)[key], this.#root);
      if (!isObject(found) || step > LONGEST_CHAIN) throw new Unusable(`${$ref} leads nowhere`);
      node = { ...found, ...beside };
    }
    return node;
  }

  /** The example or default that a parameter, a media type or its schema states. */
  stated(node: JsonObject): unknown {
    const { example, examples, schema } = node;
    const named = Object.values(objectOf(examples))[0];
    return (
      example ??
      node['x-example'] ??
      listOf(examples)[0] ??
      (named === undefined ? undefined : this.resolve(named).value) ??
      node.default ??
      (schema === undefined
        ? undefined
        : this.stated({ ...this.resolve(schema), schema: undefined }))
    );
  }

  /** A value for a schema: one that it states or allows, or an object of its required fields. */
  sample(start: unknown, given: (name: string) => unknown, name: string): unknown {
    let visited = 0;
    const build = (node: unknown, field: string, depth: number): unknown => {
      if (++visited > MOST_SCHEMAS || depth > LONGEST_CHAIN) {
        throw new Unusable(`the schema of ${name} never ends`);
      }
      const schema = this.resolve(node);
      const value = this.stated(schema) ?? schema.const ?? listOf(schema.enum)[0];
      if (value !== undefined) return value;
      const [variant] = listOf(schema.oneOf ?? schema.anyOf);
      const parts = [...listOf(schema.allOf), ...(variant ? [variant] : [])].map((part) =>
        build(part, field, depth + 1),
      );
      if (schema.type === 'array') return [build(schema.items, field, depth + 1)];
      if (schema.type !== 'object' && !schema.properties) {
        if (parts.length === 0) throw new Unusable(`there is no value for ${field}`);
        if (!parts.every(isObject)) return parts[0];
      }
      const own = listOf(schema.required)
        .map(String)
        .map((key) => {
          const property = objectOf(schema.properties)[key];
          const inherited = parts
            .map((part) => objectOf(part)[key])
            .find((one) => one !== undefined);
          return [key, given(key) ?? inherited ?? build(property, key, depth + 1)];
        });
      return Object.assign({}, ...parts, Object.fromEntries(own)) as unknown;
    };
    return build(start, name, 0);
  }
}

function decodePointer(key: string): string {
  return unescape(key).replaceAll('~1', '/').replaceAll('~0', '~');
}
