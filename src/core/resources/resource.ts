// A kind of object on a console, declared once. Its tools and commands are derived from that.
import type { ZodType } from 'zod';
import type { Sets } from '../tool/diff.ts';
import type { ApiKind, Needs } from '../tool/needs.ts';
import type { Naming } from '../util/choose.ts';
import { valueAt } from '../util/fields.ts';
import type { JsonObject } from '../util/values.ts';
import type {
  ClassicBackEnd,
  EmbeddedKind,
  IntegrationBackEnd,
  SingletonKind,
} from './back-ends.ts';
import type { Place } from './place.ts';
import type { WriteSpec } from './write-spec.ts';

/** Another resource, by its plural name, so that two resources can refer to each other. */
export type ResourceReference =
  | string
  | {
      resource: string;
      /** The field of the other object that is stored. By default `id`. */
      by?: string;
      /** Values that refer to no object, such as `any`. */
      keywords?: string[];
    };

/** By the end of a dotted path, less list positions: `zoneId` also matches `source.zoneId`. */
export type References = Record<string, ResourceReference>;

/** Objects are described as they are shown: in the Integration API's shape, where it has one. */
export interface ResourceDefinition {
  /** As in tool names, singular and plural: `get_dns_policy`, `list_dns_policies`. */
  names: [one: string, many: string];
  /** As in sentences. */
  nouns: [one: string, many: string];
  module: string;
  /** A site's resource lies below `/v1/sites/{id}`, and a console's below `/v1`. */
  target: 'site' | 'console';
  tags: string[];

  integration?: IntegrationBackEnd;
  classic?: ClassicBackEnd;
  /** With neither of these two, it is a collection. */
  singleton?: SingletonKind;
  embedded?: EmbeddedKind;
  /** Throws where the site cannot have this resource, so that it never just looks empty. */
  requires?: (place: Place, way: ApiKind) => Promise<void>;

  /** Its section in configuration files. Absent for what is no configuration, such as clients. */
  section?: string;
  /** What identifies one at any site, and no two should share. By default, its name. */
  key?: (shown: JsonObject) => unknown[];
  /** Whether the controller made it. By default, whether it has one of the usual markers. */
  builtIn?: (shown: JsonObject) => boolean;
  /** The first to match wins, so their order is part of the configuration. */
  ordered?: boolean;
  references?: References;
  /** The dotted paths that hold secrets. */
  secrets?: string[];
  sets?: Sets;
  /**
   * The dotted paths whose absence is itself a setting, as a policy with no port filter matches
   * every port. Any other field that a creation leaves out is the controller's to fill in.
   */
  restrictions?: string[];

  /** The fields by which people name one. By default, `id` and `name`. */
  naming?: Omit<Naming, 'kind' | 'where'>;
  /** What plans and messages call one. By default, the first of its names. */
  label?: (shown: JsonObject) => string;
  /** The input that names one. By default its singular name and `_id`. */
  argument?: string;
  /** The useful fields of a row. */
  fields?: string[];
  /** For how long Redis may answer its reads. */
  cacheSeconds?: number;
  /** Absent for one whose tools are written by hand, which then cannot be loaded by its name. */
  list?: {
    description: string;
    /** Fields to add to each row, each with the names of what a reference's path refers to. */
    named?: Record<string, string>;
    /** Inputs that narrow the list, each with whether a row passes the value that was given. */
    filters?: Record<string, { input: ZodType; passes(row: JsonObject, given: unknown): boolean }>;
  };
  /** Absent where the API cannot read one alone. */
  get?: { description: string };
  /** Completes rows from another source, when they are shown to a caller. */
  complete?: (rows: JsonObject[], place: Place) => Promise<JsonObject[]>;
  write?: WriteSpec;
}

export interface Resource extends ResourceDefinition {
  kind: 'collection' | 'singleton' | 'embedded';
  argument: string;
  /** What reading it needs of a console. */
  needs: Needs;
  key: (shown: JsonObject) => unknown[];
  builtIn: (shown: JsonObject) => boolean;
}

/** Export the result from a product's `NAME.resource.ts`, and the build derives its tools. */
export function defineResource(definition: ResourceDefinition): Resource {
  const { names, integration, classic, singleton, embedded } = definition;
  const resource: Resource = {
    kind: embedded ? 'embedded' : singleton ? 'singleton' : 'collection',
    argument: `${names[0]}_id`,
    needs: {
      ...(integration?.since && { integration: integration.since }),
      ...(integration?.application && { application: integration.application }),
      classic: classic !== undefined,
    },
    key: (shown) => [nameOf(resource, shown)],
    builtIn: hasBuiltInMarker,
    ...(singleton && { naming: { names: [singleton.key] } }),
    ...(embedded && {
      naming: { names: [embedded.key, 'name'] },
      label: (shown) => `${String(shown[embedded.key])} of ${String(shown.device_name)}`,
    }),
    ...definition,
  };
  return resource;
}

function hasBuiltInMarker(shown: JsonObject): boolean {
  const markers = ['default', 'attr_no_delete', 'predefined', 'is_predefined', 'default_zone'];
  return (
    (valueAt(shown, 'metadata.origin') ?? 'USER_DEFINED') !== 'USER_DEFINED' ||
    markers.some((marker) => (shown[marker] ?? valueAt(shown, `classic.${marker}`)) === true)
  );
}

/** What reading or changing a single one needs of a console. */
export const needsForOne = ({ integration, needs }: Resource): Needs =>
  integration?.listOnly ? { classic: true } : needs;

/** The operation as the vendor's spec has it. A resource that is only classic has none. */
export function operationsOf({ integration, target }: Resource, method: string, below = '') {
  if (integration?.listOnly && method + below !== 'GET') return [];
  const base = target === 'site' ? '/v1/sites/{id}' : '/v1';
  return integration ? [`${method} ${base}${integration.path}${below}`] : [];
}

export function nameOf(
  { naming, label }: Pick<Resource, 'naming' | 'label'>,
  object: JsonObject,
): string {
  if (label) return label(object);
  const fields = [...(naming?.names ?? ['name']), naming?.mac ?? 'id', naming?.id ?? 'id'];
  const name = fields.map((field) => object[field]).find((value) => typeof value === 'string');
  return name ?? '(unnamed)';
}

/** What a message calls an object that is named in the usual way: by its name, else by its id. */
export const objectName = (object: JsonObject) => nameOf({}, object);
