// How a resource is changed: the `write` part of its declaration.
import { isDeepStrictEqual } from 'node:util';
import type * as z from 'zod';
import type { Tier } from '../platform/roles.ts';
import type { FieldChange } from '../tool/diff.ts';
import type { ApiKind } from '../tool/needs.ts';
import type { PlanWarning } from '../tool/warnings.ts';
import { valueAt } from '../util/fields.ts';
import type { JsonObject } from '../util/values.ts';
import type { Flags } from './edits.ts';
import type { Place } from './place.ts';
import type { Release, Schema, Schemas } from './schema.ts';

/** An object as its API stores it, and as it is shown. */
export interface Located {
  id: string;
  stored: JsonObject;
  shown: JsonObject;
}

/** A planned creation, update or deletion. */
export interface ObjectChange {
  /** As shown, with any `classic` fields on that API. A creation has no `before`, a deletion no `after`. */
  before?: JsonObject | undefined;
  after?: JsonObject | undefined;
  way: ApiKind;
  /** The tool's input. Empty for an undo. */
  input: JsonObject;
  /** Set for an undo. It holds what `remember` gave for the change that is being undone. */
  undo?: { remembered: unknown } | undefined;
  /** Lists this resource, or another by its plural name, with the ids of the same API. */
  list: (resource?: string) => Promise<JsonObject[]>;
}

/** An object with a person's edits, before it is given defaults and checked against the schema. */
export interface EditedObject {
  wanted: JsonObject;
  /** Absent for a new object. */
  current: Located | undefined;
  /** Whether the person gave a value for this dotted path, even the one that it has. */
  gives: (path: string) => boolean;
  /** Whether the person set this dotted path to null. */
  removes: (path: string) => boolean;
}

/** A further step of a change, such as moving a new rule to its place. */
export interface FollowUp {
  summary: string;
  /** The name of the object that it changes. */
  name: string;
  diff?: FieldChange[];
  /** Runs after the main request, with that object's id. It throws if it does not take effect. */
  apply: (id: string, place: Place) => Promise<void>;
}

/** What a resource's Integration API does that the newest spec does not say. */
export interface ApiRules {
  /**
   * Values by dotted path that the console insists on, where null removes a field. They show in the
   * diff. It throws rather than overrule what `isAsked` says that the person set.
   */
  complete?: (wanted: JsonObject, draft: DraftContext) => JsonObject | Promise<JsonObject>;
  /** The object without what a console reports and then refuses to be sent. */
  sendable?: (object: JsonObject) => JsonObject;
  /** The body as an older release spells it. */
  encode?: (body: JsonObject, request: RequestContext) => JsonObject | Promise<JsonObject>;
}

export interface RequestContext {
  place: Place;
  /** Absent for a new object. */
  current?: Located | undefined;
  /** Whether the console is known to run a version of Network before this one. */
  isBefore: (version: string) => boolean;
}

export interface DraftContext extends RequestContext {
  isAsked: (path: string) => boolean;
}

export interface IntegrationSchemas {
  shapes: Schemas;
  olderReleases?: Release[];
}

interface Verb {
  description: string;
  /** Beside the resource's own. */
  tags?: string[];
  /** Where it is not `create_`, `update_` or `delete_` and the resource's name. */
  name?: string;
  /** By default a deletion is destructive, and the others are writes. */
  tier?: Tier;
  /** Inputs that set no field. Hooks find them in the change's `input`. */
  input?: z.ZodRawShape;
}

type Hook<Result> = (change: ObjectChange, place: Place) => Result | Promise<Result>;

export interface WriteSpec {
  /** The Integration API's request schemas. Import them here, so that reads never load them. */
  schemas?: () => Promise<IntegrationSchemas>;
  /** The classic API's validators for one row. A singleton's has a field for each key. */
  classicSchema?: () => Promise<Schema>;
  apiRules?: ApiRules;
  flags?: Flags;
  /**
   * By dotted path. With an Integration API schema, each is used only where that requires the field.
   * Otherwise a new object takes every one that it lacks.
   */
  defaults?: JsonObject;
  /** The fields that a new object must have, beyond those that its schema requires. */
  required?: string[];
  /** The shown fields that a request leaves out, beside `id` and `metadata`. */
  readOnly?: string[];

  /** Keeps what an edit would otherwise lose unasked, or refuses the edit by throwing. */
  adjust?: (edited: EditedObject, place: Place) => JsonObject | Promise<JsonObject>;
  /** Refuses, by throwing, an object that the schema allows and that makes no sense. */
  check?: (after: JsonObject, before?: JsonObject) => void;
  /** Refuses, by throwing, any change that must not be planned, deletions and undos included. */
  veto?: Hook<void>;
  /** Sentences that make the change count as destructive. */
  risks?: Hook<string[]>;
  warnings?: Hook<PlanWarning[]>;
  /** A sentence for the plan: what a reader must know, and the diff may not show. */
  summary?: Hook<string | undefined>;
  /** JSON for an undo's `followUps`: what the change disturbs beyond the object itself. */
  remember?: Hook<unknown>;
  /** Further steps, and warnings about those that cannot be taken. */
  followUps?: Hook<(FollowUp | string)[]>;
  /** For how long after a write the controller may still show the object as it was. */
  lagMs?: number;

  create?: Verb;
  /** On the Integration API a PUT, the default, sends the whole object, and a PATCH what differs. */
  update?: Verb & { method?: 'PUT' | 'PATCH' };
  remove?: Verb & {
    /** The API can be told to delete one that is still in use. */
    force?: boolean;
    /** Warns of what undoing the deletion does not bring back. */
    caveat?: string;
    /** Deleting one shuts somebody out, so a rollout is not reverted unless that is asked for. */
    revokesAccess?: boolean;
  };
  /** More update tools, each with a name and flags of its own. */
  otherUpdates?: WriteSpec[];
}

/** Whether any of these dotted paths differs between the two sides. */
export const alters = (
  { before, after }: Pick<ObjectChange, 'before' | 'after'>,
  ...paths: string[]
) => paths.some((path) => !isDeepStrictEqual(valueAt(before, path), valueAt(after, path)));
