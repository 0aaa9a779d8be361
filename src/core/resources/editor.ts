// Plans the creation, update or deletion of one object.
import { isDeepStrictEqual } from 'node:util';
import { diffFields } from '../tool/diff.ts';
import type { ApiKind } from '../tool/needs.ts';
import { type Plan, shownRequest, type Step } from '../tool/plan.ts';
import { warningFields } from '../tool/warnings.ts';
import type { ApiRequest } from '../unifi/api.ts';
import { invalid } from '../util/errors.ts';
import { omit } from '../util/objects.ts';
import type { JsonObject } from '../util/values.ts';
import { withGoneFieldsCleared } from './classic-clearing.ts';
import { classicOnlyChanges } from './classic-diff.ts';
import { type Collection, listBeside } from './collection.ts';
import { patchOf } from './conform.ts';
import { Dialect } from './dialect.ts';
import { type LoadedSpec, objectSchema, operationOf, rowSchema } from './loaded-spec.ts';
import { namesIn } from './references.ts';
import { nameOf } from './resource.ts';
import { problemsOf, refuse, shapesAt, unlistedWarnings } from './schema.ts';
import type { FollowUp, Located, ObjectChange } from './write-spec.ts';

/** What a plan carries to its requests, its read-back and its reversal. Each step has the same. */
export interface Pending {
  way: ApiKind;
  request: ApiRequest;
  /** The object as it was read; absent for a creation. */
  current?: Located | undefined;
  /** The object as it should then be stored; absent for a deletion. */
  next?: JsonObject | undefined;
  /** For a creation, the ids of the objects that already had its key. */
  twinIds?: unknown[];
  /** From the resource's `remember` hook. */
  remembered: unknown;
  followUps: FollowUp[];
  /** Why a follow-up failed, once they have been applied. */
  failures: string[];
}

/** What a change is planned for: a tool's input, or the undo of an earlier change. */
export interface Purpose extends Pick<ObjectChange, 'input' | 'undo'> {
  /** Beside those that the resource's own hook gives. */
  followUps?: FollowUp[];
}

/** The step that changes the object itself. Any others are its follow-ups. */
export function mainStep({ steps: [step] }: Plan<Pending>): Step<Pending> {
  if (!step) throw new Error('The plan has no steps.');
  return step;
}

export class ResourceEditor {
  readonly collection: Collection;
  readonly spec: LoadedSpec;
  readonly #purpose: Purpose;

  constructor(collection: Collection, spec: LoadedSpec, purpose: Purpose = { input: {} }) {
    this.collection = collection;
    this.spec = spec;
    this.#purpose = purpose;
  }

  get patches(): boolean {
    return this.spec.update?.method === 'PATCH';
  }

  /** The shown fields that no request sets. */
  get readOnly(): string[] {
    const { adapter, resource } = this.collection;
    const ofRow = adapter && !adapter.backEnd.fields ? adapter.readOnly : [];
    const key = resource.singleton ? [resource.singleton.key] : [];
    return ['id', 'metadata', ...(this.spec.readOnly ?? []), ...ofRow, ...key];
  }

  /** The fields that a person can change, as they are shown. */
  settings(stored: JsonObject): JsonObject {
    return this.settingsIn(this.collection.show(stored));
  }

  /** The same, of an object that is already shown. */
  settingsIn(whole: JsonObject): JsonObject {
    const shown = this.spec.apiRules?.sendable?.(whole) ?? whole;
    if (!this.patches) return omit(shown, this.readOnly);
    const shape = objectSchema(this.spec, false);
    // What is patched also reports its state, which changes by itself.
    const reported = Object.keys(shown).filter((key) => shapesAt(shape, [key]).length === 0);
    return omit(shown, reported);
  }

  /** All that must stay the same for the object to count as unchanged. */
  state(stored: JsonObject): JsonObject {
    return this.collection.adapter?.state(stored) ?? this.settings(stored);
  }

  async planCreate(next: JsonObject, twins: JsonObject[]): Promise<Plan<Pending>> {
    const { adapter, place } = this.collection;
    const request: ApiRequest = adapter
      ? await adapter.creation(next, place)
      : { method: 'POST', path: this.collection.path(), body: await this.#encoded(next) };
    return this.#plan('Create', { request, next, twinIds: twins.map(({ id }) => id) });
  }

  /** The change is worked out from `compared`, and its undo restores `current`. */
  async planUpdate(
    current: Located,
    wanted: JsonObject,
    compared = current.stored,
  ): Promise<Plan<Pending>> {
    const { adapter, resource } = this.collection;
    const next = adapter?.merges
      ? withGoneFieldsCleared(adapter, rowSchema(this.spec, current.id), current.stored, wanted)
      : wanted;
    if (this.#changes(this.state(compared), this.state(next)).length === 0) {
      return { steps: [], unchanged: { id: current.id, name: nameOf(resource, current.shown) } };
    }
    const request = await this.#updateRequest({ ...current, stored: compared }, next);
    return this.#plan('Update', { request, current, next }, compared);
  }

  async planDelete(current: Located, force = false): Promise<Plan<Pending>> {
    const { adapter, place, resource } = this.collection;
    if (!this.spec.integrationSchemas && resource.builtIn(current.shown)) {
      throw invalid(
        `The ${resource.nouns[0]} ${nameOf(resource, current.shown)} is built in, and cannot be deleted.`,
        'Nothing was changed. Update it instead.',
      );
    }
    const request = adapter?.removal(current.id, place) ?? {
      method: 'DELETE',
      path: this.collection.path(current.id),
      ...(force && { query: { force } }),
    };
    return this.#plan('Delete', { request, current });
  }

  /** The fields that differ in a classic row, and not in the object as it is shown. */
  classicChanges(stored: JsonObject | undefined, next: JsonObject) {
    const { adapter, resource } = this.collection;
    if (!adapter) return [];
    const listed = this.#changes(stored ? this.settings(stored) : {}, this.settings(next));
    return classicOnlyChanges(adapter, { stored, next, listed }, resource.sets);
  }

  async dialect(current?: Located): Promise<Dialect | undefined> {
    const { adapter, place } = this.collection;
    const { apiRules, integrationSchemas: { olderReleases } = {} } = this.spec;
    if (adapter || !olderReleases) return undefined;
    const [operation, newest] = [
      operationOf(this.spec, !current),
      objectSchema(this.spec, !current),
    ];
    return Dialect.of({ ...apiRules, olderReleases }, { place, current, operation, newest });
  }

  async #plan(
    verb: string,
    main: Pick<Pending, 'request' | 'current' | 'next' | 'twinIds'>,
    compared = main.current?.stored,
  ): Promise<Plan<Pending>> {
    const { collection, spec } = this;
    const { resource, place, way } = collection;
    const { current, next, request } = main;
    const change = this.#changeOf(compared, next);
    await spec.veto?.(change, place);
    const further = [
      ...(this.#purpose.followUps ?? []),
      ...((await spec.followUps?.(change, place)) ?? []),
    ];
    const followUps = further.filter((one) => typeof one !== 'string');
    const remembered = await spec.remember?.(this.#changeOf(current?.stored, next), place);
    const data: Pending = { ...main, way, remembered, followUps, failures: [] };

    const name = nameOf(resource, change.before ?? change.after ?? {});
    const state = current && this.state(current.stored);
    const diff = next && [
      ...this.#changes(compared ? this.settings(compared) : {}, this.settings(next)),
      ...this.classicChanges(compared, next),
    ];
    const step: Step<Pending> = {
      summary: `${verb} ${resource.nouns[0]} ${name}`,
      target: { name },
      diff,
      request: shownRequest(request),
      sets: resource.sets,
      precondition: state,
      before: state,
      objectId: current?.id,
      // The device's whole list is sent, so changes to any of its items must take turns.
      ...(resource.embedded && { objects: [String(current?.stored.device_name)] }),
      data,
    };
    const laterSteps = followUps.map(({ summary, name, diff }) => {
      return { summary, target: { name }, diff, objects: [name], data };
    });
    const summary = await spec.summary?.(change, place);
    return {
      steps: [step, ...laterSteps],
      names: await namesIn(diff ?? [], collection),
      preview: summary === undefined ? {} : { summary },
      risks: await spec.risks?.(change, place),
      ...warningFields([
        ...((await spec.warnings?.(change, place)) ?? []),
        ...further.filter((one) => typeof one === 'string'),
        ...this.#unlisted(current && { ...current, stored: compared ?? {} }, next),
      ]),
    };
  }

  /** An undo sends only what the controller itself once held, so it gets no such warnings. */
  #unlisted(current: Located | undefined, next: JsonObject | undefined): string[] {
    const { adapter } = this.collection;
    if (!adapter || !next || this.#purpose.undo) return [];
    const schema = rowSchema(this.spec, current?.id);
    return unlistedWarnings(schema, adapter.sendable(next), current?.stored);
  }

  #changeOf(stored: JsonObject | undefined, next: JsonObject | undefined): ObjectChange {
    const { collection } = this;
    const { adapter, resource, way } = collection;
    const show = (one: JsonObject) => adapter?.showWhole(one) ?? collection.show(one);
    return {
      input: this.#purpose.input,
      undo: this.#purpose.undo,
      before: stored && show(stored),
      after: next && show(next),
      way,
      list: (name = resource.names[1]) => listBeside(collection, name),
    };
  }

  #changes(before: JsonObject, after: JsonObject) {
    return diffFields(before, after, '', this.collection.resource.sets);
  }

  async #updateRequest(current: Located, next: JsonObject): Promise<ApiRequest> {
    const { adapter, place } = this.collection;
    if (adapter) {
      const fields = adapter.merges ? differing(current.stored, next) : next;
      return adapter.update(current.id, fields, place);
    }
    const path = this.collection.path(current.id);
    if (!this.patches) {
      return { method: 'PUT', path, body: await this.#encoded(this.settings(next), current) };
    }
    const shape = objectSchema(this.spec, false);
    const patch = patchOf(shape, this.settings(current.stored), this.settings(next));
    refuse(problemsOf(shape, patch).filter(({ value }) => value === null));
    return { method: 'PATCH', path, body: patch };
  }

  async #encoded(body: JsonObject, current?: Located): Promise<JsonObject> {
    return (await this.dialect(current))?.body(body) ?? body;
  }
}

function differing(before: JsonObject, after: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(after).filter(([key, value]) => !isDeepStrictEqual(before[key], value)),
  );
}
