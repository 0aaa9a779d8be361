// A kind of thing on a console, declared once. Its tools are derived from the declaration.
import type { ConsoleContext, SiteContext } from '../tool/context.ts';
import type { Needs } from '../tool/needs.ts';
import type { ApiRequest } from '../unifi/api.ts';
import type { Naming } from '../util/choose.ts';
import type { JsonObject } from '../util/values.ts';

/** What a resource's tools are given. There is a site where the resource's target is one. */
export type Place = ConsoleContext & Partial<Pick<SiteContext, 'site'>>;

export interface Resource {
  /** As in tool names, singular and plural: `get_dns_policy`, `list_dns_policies`. */
  names: [one: string, many: string];
  /** As in sentences. */
  nouns: [one: string, many: string];
  module: string;
  /** A site's resource lies below `/v1/sites/{id}`, and a console's below `/v1`. */
  target: 'site' | 'console';
  path: string;
  /** The least version of Network that serves it, or the other application that does. */
  needs: Omit<Needs, 'classic'>;
  tags: string[];
  /** The useful fields of a row. */
  fields?: string[];
  /** For how long Redis may answer its reads. */
  cacheSeconds?: number;
  /** The fields by which people name one. By default, `id` and `name`. */
  naming?: Omit<Naming, 'kind' | 'where'>;
  /** The input that names one, such as `policy_id`. */
  argument?: string;
  list: {
    description: string;
    aliases?: string[];
    /** The reply is a bare array, with no pages. */
    bare?: boolean;
    /** The least version of Network that takes a `filter`. */
    filter?: string;
    /** Fields to add to each row: the names of what the ids at a path stand for. */
    named?: Record<string, [path: string, resource: Resource]>;
  };
  /** Absent where the API cannot read one alone. */
  get?: {
    description: string;
    aliases?: string[];
    /** Before this version of Network, one is picked from the list. */
    since?: string;
  };
  /** Completes rows of the official API from another source, when they are shown to a caller. */
  complete?: (rows: JsonObject[], place: Place) => Promise<JsonObject[]>;
  decode?: (row: JsonObject) => JsonObject;
  classic?: ClassicAdapter;
}

/** Translates between the classic API's rows and the Integration API's shapes. */
export interface ClassicAdapter {
  /** Below the site's classic path, or with `v2` below its v2 path. */
  path: string;
  v2?: boolean;
  /** Reads the rows, where a GET of the path does not give them all. */
  rows?: (place: Place) => Promise<JsonObject[]>;
  /** Picks this resource's rows, where the path lists others too. */
  only?: (row: JsonObject) => boolean;
  show: (row: JsonObject) => JsonObject;
  /** The reverse of `show`. Without it, nothing is created or updated this way. */
  store?: (object: JsonObject) => JsonObject;
  /** Fields that a new row must have, and that only the controller can supply. */
  starter?: (place: Place) => Promise<JsonObject>;
  /** Where a row is not removed by a DELETE of its own path. */
  removal?: (id: string, place: Place) => ApiRequest;
}

export function needsOf({ needs, classic }: Resource): Needs {
  return { ...needs, classic: classic !== undefined };
}

/** The operation as the vendor's spec has it. A resource that is only classic has none. */
export function operationsOf(resource: Resource, method: string, below = ''): string[] {
  const { needs, target, path } = resource;
  const base = target === 'site' ? '/v1/sites/{id}' : '/v1';
  return needs.integration || needs.application ? [`${method} ${base}${path}${below}`] : [];
}

export function siteOf({ site }: Place): SiteContext['site'] {
  if (!site) throw new Error('This resource belongs to a site, and the call has none.');
  return site;
}

export function nameOf({ naming }: Resource, object: JsonObject): string {
  const fields = [...(naming?.names ?? ['name']), naming?.mac ?? 'id', naming?.id ?? 'id'];
  const name = fields.map((field) => object[field]).find((value) => typeof value === 'string');
  return name ?? '(unnamed)';
}
