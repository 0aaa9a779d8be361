// Where and how each API keeps a resource.
import type { ApiRequest, Application } from '../unifi/api.ts';
import type { UnifiError } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import type { FieldTable } from './field-table.ts';
import type { Place } from './place.ts';
import type { ApiRules } from './write-spec.ts';

export interface IntegrationBackEnd {
  path: string;
  /** The least version of Network that serves it. */
  since?: string;
  /** The application that serves it, where that is not Network. */
  application?: Exclude<Application, 'network'>;
  /** The least version whose list takes a `filter`. */
  filterSince?: string;
  /** Before this version, one is picked from the list. */
  getSince?: string;
  /** It only lists them. One is read and changed through the classic API, by that API's fields. */
  listOnly?: boolean;
  /** The list is a bare array, with no pages. */
  bare?: boolean;
  decode?: (row: JsonObject) => JsonObject;
  /** Gives a classic id to each row that is listed with none. Changes to those use that API. */
  withIds?: (rows: JsonObject[], place: Place) => Promise<JsonObject[]>;
}

export interface ClassicBackEnd {
  /** Below the site's classic path, or with `v2` below its v2 path. */
  path: string;
  v2?: boolean;
  /** Whether a PUT keeps the fields that it leaves out. By default only `rest/` paths do. */
  merges?: boolean;
  /** Reads the rows, where a GET of the path does not give them all. */
  rows?: (place: Place) => Promise<JsonObject[]>;
  /** Picks this resource's rows, where the path lists others too. */
  only?: (row: JsonObject) => boolean;
  /** This resource's fields, where it is only a part of each row. */
  owns?: string[];

  /** Maps rows to and from the Integration API's shape. Without it or `show`, fields keep their names. */
  fields?: FieldTable;
  /** Maps one way only, for a resource that is not created or updated through this API. */
  show?: (row: JsonObject) => JsonObject;
  /** More fields to show beside a row's own. List them in `write.readOnly`. */
  derive?: (row: JsonObject) => JsonObject;

  /** Like `apiRules.complete`, for an object on its way to this API. Its references are ids by then. */
  complete?: ApiRules['complete'];

  /** Fields that the controller sets, such as counters. They are never sent or compared. */
  readOnly?: string[];
  /** The only fields that a request may carry, where the controller refuses all others. */
  accepts?: string[];
  /** Fields that a new row must have, and that only the controller can supply. */
  starter?: (place: Place) => Promise<JsonObject>;
  /** Where a row is not created by a POST to the list, or not removed by a DELETE of its path. */
  creation?: (body: JsonObject, place: Place) => ApiRequest | Promise<ApiRequest>;
  removal?: (id: string, place: Place) => ApiRequest;
}

/** Objects that always exist, one for each key, and can only be updated. */
export interface SingletonKind {
  /** The field that holds the key, which also serves as the id. */
  key: string;
  /** An update is a PUT to this path and the key. */
  updatePath: string;
  /** The keys that exist even though the controller lists none until it is first saved. */
  knownKeys?: () => Promise<string[]>;
  /** Why this caller may not have a key. Such a key is not listed either. */
  denial?: (key: string, place: Place) => UnifiError | undefined;
}

/** The items of a list in a device's row. The controller replaces that list whole. */
export interface EmbeddedKind {
  /** The device's field, such as `port_overrides`. */
  list: string;
  /** The field that tells its items apart, such as `port_idx`. */
  key: string;
  /**
   * Where the list holds only the items that were changed: a row for every item that the device
   * has, each with the key. It is shown as the item's `status`.
   */
  slots?: (device: JsonObject) => JsonObject[];
}
