// How a resource is changed: the half of its declaration that only its writing tools load.
import { isDeepStrictEqual } from 'node:util';
import type { Tier } from '../platform/roles.ts';
import type { Sets } from '../tool/diff.ts';
import { valueAt } from '../util/fields.ts';
import type { JsonObject } from '../util/values.ts';
import type { Located } from './collection.ts';
import type { ApiRules } from './dialect.ts';
import type { Flags } from './edits.ts';
import type { References } from './references.ts';
import type { Place } from './resource.ts';
import type { Schema, Schemas } from './schema.ts';

/** Both sides are in the Integration API's shape. A creation has no `before`, a deletion no `after`. */
export interface ObjectChange {
  before?: JsonObject | undefined;
  after?: JsonObject | undefined;
}

/** An object with a person's edits, before it is given defaults and held to the schema. */
export interface EditedObject {
  wanted: JsonObject;
  /** Absent for a new object. */
  current: Located | undefined;
  /** Whether the person gave a value for this dotted path, even the one that it has. */
  gives: (path: string) => boolean;
  /** Whether the person set this dotted path to null. */
  removes: (path: string) => boolean;
}

/** How two of a resource's objects are compared, in the Integration API's shape. */
export interface Comparison {
  /** What no two of them should share. By default, the name. */
  key?: (shown: JsonObject) => unknown[];
  sets?: Sets;
  /**
   * The dotted paths whose absence is itself a setting, as a policy with no port filter matches
   * every port. Any other field that a creation leaves out is the controller's to fill in.
   */
  restrictions?: string[];
}

interface Verb {
  description: string;
  /** Beside the resource's own. */
  tags?: string[];
  /** Where it is not `create_`, `update_` or `delete_` and the resource's name. */
  name?: string;
  /** By default a deletion is destructive, and the others are writes. */
  tier?: Tier;
}

export interface WriteSpec {
  /** The vendor's request shapes, or the one shape of a resource that is in no spec. */
  shapes: Schemas | (() => Schema);
  /** How older releases, and real consoles, depart from `shapes`. */
  apiRules?: ApiRules;
  references?: References;
  flags?: Flags;
  /** By dotted path. Each is used only where the schema requires the field and it is missing. */
  defaults?: JsonObject;
  /** The fields that the controller sets and a request leaves out. By default `id`, `metadata`. */
  readOnly?: string[];
  /** Classic fields that take no empty value, and so stay when an undo would remove them. */
  unclearable?: string[];
  comparison?: Comparison;
  /** Keeps what an edit would otherwise lose unasked, or refuses the edit by throwing. */
  adjust?: (edited: EditedObject) => JsonObject;
  /** Refuses, by throwing, an object that the schema allows and that makes no sense. */
  check?: (after: JsonObject, before?: JsonObject) => void;
  /** Refuses, by throwing, any change that must not be planned, deletions and undos included. */
  veto?: (change: ObjectChange, place: Place) => void | Promise<void>;
  /** A sentence for the plan: what a reader must know, and the diff may not show. */
  summary?: (change: ObjectChange, place: Place) => Promise<string | undefined>;
  /** For how long after a write the controller may still show the object as it was. */
  lagMs?: number;
  warnings?: (change: ObjectChange, place: Place) => string[] | Promise<string[]>;
  create?: Verb;
  /** A PUT sends the whole object; a PATCH sends what differs. */
  update?: Verb & { method: 'PUT' | 'PATCH' };
  remove?: Verb & {
    /** The API can be told to delete one that is still in use. */
    force?: boolean;
    /** Warns of what undoing the deletion does not bring back. */
    caveat?: string;
  };
}

/** Whether any of these dotted paths differs between the two sides. */
export const alters = ({ before, after }: ObjectChange, ...paths: string[]) =>
  paths.some((path) => !isDeepStrictEqual(valueAt(before, path), valueAt(after, path)));
