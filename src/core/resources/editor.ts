// Plans the creation, update or deletion of one object, and reads it back afterwards.
import { isDeepStrictEqual } from 'node:util';
import { titleOf } from '../fleet/model.ts';
import { diffFields, holds } from '../tool/diff.ts';
import { type ApiKind, describeNeeds } from '../tool/needs.ts';
import { type Plan, shownRequest } from '../tool/plan.ts';
import type { ApiRequest } from '../unifi/api.ts';
import { object } from '../unifi/decode/fields.ts';
import { listed } from '../util/choose.ts';
import { invalid, UnifiError } from '../util/errors.ts';
import { valueAt } from '../util/fields.ts';
import type { JsonObject } from '../util/values.ts';
import { classicOnlyChanges } from './classic-diff.ts';
import type { Collection, Located } from './collection.ts';
import { conform, patchOf, related } from './conform.ts';
import { Dialect } from './dialect.ts';
import { edit, hasHidden } from './edits.ts';
import { namesIn, resolveNames } from './references.ts';
import { nameOf, operationsOf, type Resource } from './resource.ts';
import { problemsOf, refuse, type Schema, shapeFor, shapesAt } from './schema.ts';
import type { Comparison, ObjectChange, WriteSpec } from './write-spec.ts';

/** What a step carries from its plan to its request, its read-back and its reversal. */
export interface Pending {
  way: ApiKind;
  request: ApiRequest;
  /** The object as it was read; absent for a creation. */
  current?: Located | undefined;
  /** The object as it should then be stored; absent for a deletion. */
  next?: JsonObject | undefined;
  /** For a creation, the ids of the objects that already had its key. */
  twinIds?: unknown[];
}

/** What the controller gives each object, and so are no part of what it was set to. */
const CLASSIC_IDS = ['_id', 'site_id', 'external_id', 'x_iapp_key'];

export const omit = (object: JsonObject, keys: string[]) =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

function operationOf(resource: Resource, { update }: WriteSpec, creating: boolean): string {
  const [operation = ''] =
    creating || !update
      ? operationsOf(resource, 'POST')
      : operationsOf(resource, update.method, '/{id}');
  return operation;
}

export function bodyShape(resource: Resource, writing: WriteSpec, creating: boolean) {
  const { shapes } = writing;
  if (typeof shapes === 'function') return shapes();
  return shapeFor(shapes, operationOf(resource, writing, creating));
}

export class ResourceEditor {
  readonly collection: Collection;
  readonly #writing: WriteSpec;

  constructor(collection: Collection, writing: WriteSpec) {
    this.collection = collection;
    this.#writing = writing;
  }

  get comparison(): Comparison {
    return this.#writing.comparison ?? {};
  }

  /** The fields that a person can change, in the Integration API's shape. */
  settings(stored: JsonObject): JsonObject {
    const whole = this.collection.show(stored);
    const shown = this.#writing.apiRules?.sendable?.(whole) ?? whole;
    if (!this.#patches) return omit(shown, this.#readOnly);
    const shape = this.#shape(false);
    // What is patched also reports its state, which changes by itself.
    const reported = Object.keys(shown).filter((key) => shapesAt(shape, [key]).length === 0);
    return omit(shown, reported);
  }

  /** All that must stay the same for the object to count as unchanged. */
  state(stored: JsonObject): JsonObject {
    return this.collection.adapter ? omit(stored, CLASSIC_IDS) : this.settings(stored);
  }

  /** The object, as stored, that a tool's input asks for. */
  async draft(input: JsonObject, current?: Located): Promise<JsonObject> {
    const { flags = {}, defaults = {}, references = {}, adjust, check } = this.#writing;
    const shape = this.#shape(!current);
    const before = current && this.settings(current.stored);
    const whole: JsonObject = { ...(input.input as object | undefined) };
    // What `get` printed can be given back. Elsewhere, a field that cannot be set is a mistake.
    const isPrinted = current && this.#patches && 'id' in whole;
    const ignored = isPrinted ? Object.keys(omit(current.shown, Object.keys(before ?? {}))) : [];
    const given = omit(whole, [
      ...ignored,
      // A copy must not take the place of its original.
      ...(current || !('id' in defaults) ? [] : ['id']),
      ...this.#readOnly.filter((key) => shapesAt(shape, [key]).length === 0),
    ]);
    const edited = edit(before ?? {}, { ...input, input: given }, flags, shape);
    const hidden = edited.edits.find(([, value]) => hasHidden(value));
    if (hidden) {
      throw invalid(
        `${hidden[0].join('.')} holds a redacted secret in place of the real one.`,
        'Give the secret itself, or read the original with --show-secrets.',
      );
    }
    const removes = (field: string) =>
      edited.edits.some(([path, value]) => value === null && path.join('.') === field);
    const gives = (field: string) => edited.edits.some(([path]) => path.join('.') === field);
    if (adjust) edited.wanted = adjust({ wanted: edited.wanted, current, gives, removes });
    const { wanted, filled } = conform({ shape, before, defaults, ...edited });
    check?.(wanted, before);
    const named = await resolveNames(wanted, before ?? {}, references, this.collection);
    if (this.collection.adapter) return this.#asClassic(named, filled, current);
    return (await this.#dialect(current))?.fit(named, edited.edits, defaults) ?? named;
  }

  async planCreate(next: JsonObject, twins: JsonObject[]): Promise<Plan<Pending>> {
    const body = await this.#encoded(omit(next, this.collection.adapter ? CLASSIC_IDS : []));
    const request: ApiRequest = { method: 'POST', path: this.collection.path(), body };
    return this.#plan('Create', { request, next, twinIds: twins.map(({ id }) => id) });
  }

  async planUpdate(current: Located, wanted: JsonObject): Promise<Plan<Pending>> {
    const { unclearable = [] } = this.#writing;
    const staying = Object.entries(current.stored).filter(([key]) => unclearable.includes(key));
    const next = { ...Object.fromEntries(staying), ...wanted };
    if (this.#changes(this.state(current.stored), this.state(next)).length === 0) {
      const name = nameOf(this.collection.resource, current.shown);
      return { steps: [], unchanged: { id: current.id, name } };
    }
    const method = this.#patches && !this.collection.adapter ? 'PATCH' : 'PUT';
    const body = await this.#encoded(this.#updateBody(current.stored, next), current);
    const path = this.collection.path(current.id);
    return this.#plan('Update', { request: { method, path, body }, current, next });
  }

  async planDelete(current: Located, force = false): Promise<Plan<Pending>> {
    const { adapter, place } = this.collection;
    const request = adapter?.removal?.(current.id, place) ?? {
      method: 'DELETE',
      path: this.collection.path(current.id),
      ...(force && !adapter && { query: { force } }),
    };
    return this.#plan('Delete', { request, current });
  }

  async #plan(verb: string, pending: Omit<Pending, 'way'>): Promise<Plan<Pending>> {
    const { resource, place, way } = this.collection;
    const { current, next, request } = pending;
    const change: ObjectChange = {
      before: current?.shown,
      after: next && this.collection.show(next),
    };
    await this.#writing.veto?.(change, place);
    const name = nameOf(resource, change.before ?? change.after ?? {});
    const state = current && this.state(current.stored);
    const step = {
      summary: `${verb} ${resource.nouns[0]} ${name}`,
      target: { name },
      diff: next && this.#diff(request, current?.stored, next),
      request: shownRequest(request),
      sets: this.comparison.sets,
      precondition: state,
      before: state,
      objectId: current?.id,
      data: { ...pending, way },
    };
    const { warnings, references = {} } = this.#writing;
    const names = await namesIn(step.diff ?? [], references, this.collection);
    const summary = await this.#writing.summary?.(change, place);
    const preview = summary === undefined ? {} : { summary };
    return { steps: [step], names, preview, warnings: await warnings?.(change, place) };
  }

  /** Covers every field that the request changes. */
  #diff({ body }: ApiRequest, stored: JsonObject | undefined, next: JsonObject) {
    const { adapter } = this.collection;
    return [
      ...this.#changes(stored ? this.settings(stored) : {}, this.settings(next)),
      ...(adapter ? classicOnlyChanges(adapter, { body: object(body), stored, next }) : []),
    ];
  }

  #changes(before: JsonObject, after: JsonObject) {
    return diffFields(before, after, '', this.comparison.sets);
  }

  #updateBody(stored: JsonObject, next: JsonObject): JsonObject {
    const { adapter } = this.collection;
    // A v2 PUT replaces the whole row, and needs its id in it.
    if (adapter?.v2) return next;
    if (adapter) {
      // A classic PUT merges, so a field that is to go must be given its plain value instead.
      const plain = adapter.store?.(adapter.show(next));
      const gone = Object.keys(omit(stored, Object.keys(next)));
      const all = { ...Object.fromEntries(gone.map((key) => [key, plain?.[key] ?? ''])), ...next };
      return omit(differing(stored, all), CLASSIC_IDS);
    }
    if (!this.#patches) return this.settings(next);
    const shape = this.#shape(false);
    const patch = patchOf(shape, this.settings(stored), this.settings(next));
    refuse(problemsOf(shape, patch).filter(({ value }) => value === null));
    return patch;
  }

  /** Translates only what differs, and refuses a field that would be lost in the translation. */
  async #asClassic(wanted: JsonObject, filled: string[], current?: Located): Promise<JsonObject> {
    const { adapter, resource, place } = this.collection;
    const translate = (object: JsonObject) => adapter?.store?.(object) ?? {};
    const before = current ? this.settings(current.stored) : {};
    const next = current
      ? { ...current.stored, ...differing(translate(before), translate(wanted)) }
      : { ...(await adapter?.starter?.(place)), ...translate(wanted) };
    const shown = this.collection.show(next);
    const lost = this.#changes(before, wanted)
      .filter(({ field }) => !filled.some((path) => related(path, field)))
      .filter(({ field, to }) => !holds(valueAt(shown, field), to, this.comparison.sets, field))
      .map(({ field }) => field);
    if (lost.length === 0) return next;
    const needs = describeNeeds(resource.needs) || 'a request of its own';
    throw new UnifiError(
      'unsupported',
      `${titleOf(place)}: setting ${listed(lost)} needs ${needs}.`,
      {
        hint: 'Only the classic API serves this here. Leave that out, or send it with `unifi api`.',
      },
    );
  }

  async #dialect(current?: Located): Promise<Dialect | undefined> {
    const { adapter, resource, place } = this.collection;
    const { apiRules } = this.#writing;
    if (adapter || !apiRules) return undefined;
    const operation = operationOf(resource, this.#writing, !current);
    return Dialect.of(apiRules, { place, current, operation, newest: this.#shape(!current) });
  }

  async #encoded(body: JsonObject, current?: Located): Promise<JsonObject> {
    return (await this.#dialect(current))?.body(body) ?? body;
  }

  #shape(creating: boolean): Schema {
    return bodyShape(this.collection.resource, this.#writing, creating);
  }

  get #patches(): boolean {
    return this.#writing.update?.method === 'PATCH';
  }

  get #readOnly(): string[] {
    return this.#writing.readOnly ?? ['id', 'metadata'];
  }
}

function differing(before: JsonObject, after: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(after).filter(([key, value]) => !isDeepStrictEqual(before[key], value)),
  );
}
