// A resource's rows in the classic API, and the requests that change them, for each kind.
import { classicSitePath, classicV2Path } from '../unifi/api-router.ts';
import type { ApiRequest } from '../unifi/api.ts';
import { objects, text } from '../unifi/decode/fields.ts';
import { pathSegment } from '../unifi/envelope.ts';
import { UnifiError } from '../util/errors.ts';
import { omit } from '../util/objects.ts';
import type { JsonObject } from '../util/values.ts';
import type { ClassicBackEnd, EmbeddedKind } from './back-ends.ts';
import { showRow, storeObject, unmappedPart } from './field-table.ts';
import { type Place, siteOf } from './place.ts';
import type { Resource } from './resource.ts';

/** The controller gives these to each object, so they are no part of its settings. */
const IDS = ['_id', 'site_id', 'external_id', 'x_iapp_key'];
const MARKERS = ['attr_hidden', 'attr_hidden_id', 'attr_no_delete', 'attr_no_edit'];
/** What an embedded item's row says about its device. */
const DEVICE_FIELDS = ['device_id', 'device_name', 'device_mac', 'status'];

export class ClassicAdapter {
  readonly backEnd: ClassicBackEnd;
  readonly #resource: Resource;

  constructor(resource: Resource, backEnd: ClassicBackEnd) {
    this.#resource = resource;
    this.backEnd = backEnd;
  }

  /** Whether an update keeps the fields that it leaves out. */
  get merges(): boolean {
    return this.backEnd.merges ?? !(this.backEnd.v2 ?? this.#resource.embedded);
  }

  /** The fields of a row that no request sets. */
  get readOnly(): string[] {
    return [...this.#notState, ...MARKERS];
  }

  get #notState(): string[] {
    const { readOnly = [] } = this.backEnd;
    return [...IDS, ...readOnly, ...(this.#resource.embedded ? DEVICE_FIELDS : [])];
  }

  /** A row without its ids and whatever changes by itself. */
  state(row: JsonObject): JsonObject {
    return omit(row, this.#notState);
  }

  show(row: JsonObject): JsonObject {
    const { show, fields, derive } = this.backEnd;
    const own =
      show?.(row) ??
      (fields ? showRow(fields, row) : { id: text(row._id), ...omit(row, ['_id', 'site_id']) });
    return derive ? { ...own, ...derive(row) } : own;
  }

  /** Like `show`, with the fields that the Integration API's shape lacks under `classic`. */
  showWhole(row: JsonObject): JsonObject {
    const shown = this.show(row);
    if (!this.backEnd.fields) return shown;
    return { ...shown, classic: unmappedPart(omit(row, IDS), this.store(shown)) };
  }

  /** The reverse of `show`. */
  store(object: JsonObject): JsonObject {
    const { fields } = this.backEnd;
    if (fields) return storeObject(fields, object);
    return omit(object, ['id', ...(this.#resource.write?.readOnly ?? [])]);
  }

  path(place: Place, id?: string): string {
    const { v2, path } = this.backEnd;
    const base = (v2 ? classicV2Path : classicSitePath)(siteOf(place)) + path;
    return id === undefined ? base : `${base}/${pathSegment(id)}`;
  }

  /** Each has an `_id`, which for a singleton or an embedded item is made here. */
  async rows(place: Place): Promise<JsonObject[]> {
    const { singleton, embedded } = this.#resource;
    let rows = await this.#listed(place);
    if (embedded) rows = rows.flatMap((device) => itemsOf(embedded, device));
    if (singleton) {
      const { key, knownKeys, denial } = singleton;
      const saved = new Map(rows.map((row) => [text(row[key]), row]));
      const keys = new Set([...saved.keys(), ...((await knownKeys?.()) ?? [])]);
      rows = [...keys]
        .filter((id): id is string => id !== null && id !== '' && !denial?.(id, place))
        .sort()
        .map((id) => ({ ...saved.get(id), [key]: id, _id: id }));
    }
    return rows.filter(this.backEnd.only ?? Boolean).map((row) => this.ownPart(row));
  }

  ownPart(row: JsonObject): JsonObject {
    const { owns } = this.backEnd;
    if (!owns) return row;
    return Object.fromEntries(
      Object.entries(row).filter(([key]) => key === '_id' || owns.includes(key)),
    );
  }

  async creation(row: JsonObject, place: Place): Promise<ApiRequest> {
    const body = this.sendable(row);
    const custom = await this.backEnd.creation?.(body, place);
    return custom ?? { method: 'POST', path: this.path(place), body };
  }

  /** `fields` are those that differ where an update merges, and otherwise the whole row. */
  async update(id: string, fields: JsonObject, place: Place): Promise<ApiRequest> {
    const { singleton, embedded } = this.#resource;
    const body = this.sendable(fields);
    const site = classicSitePath(siteOf(place));
    if (singleton) {
      return { method: 'PUT', path: `${site}${singleton.updatePath}/${pathSegment(id)}`, body };
    }
    if (!embedded) {
      // A v2 body must repeat the id.
      const withId = this.backEnd.v2 ? { _id: id, ...body } : body;
      return { method: 'PUT', path: this.path(place, id), body: withId };
    }
    const device = (await this.#listed(place)).find(({ _id }) => _id === fields.device_id);
    if (!device) throw new UnifiError('not_found', `${String(fields.device_name)} has gone.`);
    return {
      method: 'PUT',
      path: `${site}/rest/device/${pathSegment(String(device._id))}`,
      body: { [embedded.list]: listWith(embedded, device, body) },
    };
  }

  removal(id: string, place: Place): ApiRequest {
    return this.backEnd.removal?.(id, place) ?? { method: 'DELETE', path: this.path(place, id) };
  }

  #listed(place: Place): Promise<JsonObject[]> {
    return this.backEnd.rows?.(place) ?? place.api.classic.rows({ path: this.path(place) });
  }

  sendable(row: JsonObject): JsonObject {
    const { accepts } = this.backEnd;
    const refused = accepts ? Object.keys(row).filter((key) => !accepts.includes(key)) : [];
    return omit(row, [...this.readOnly, ...refused]);
  }
}

function itemsOf({ list, key, slots }: EmbeddedKind, device: JsonObject): JsonObject[] {
  const items = objects(device[list]);
  // Without the device's id and its own key, an item cannot be told from any other.
  const listed = text(device._id) ? (slots?.(device) ?? items) : [];
  return listed
    .filter((slot) => text(slot[key]))
    .map((slot) => ({
      _id: `${String(device._id)}:${String(slot[key])}`,
      device_id: device._id,
      device_name: text(device.name) ?? device.mac,
      device_mac: device.mac,
      ...(items.find((item) => text(item[key]) === text(slot[key])) ?? { [key]: slot[key] }),
      ...(slots && { status: slot }),
    }));
}

/** The device's list with one item replaced, and every other exactly as it was read. */
function listWith({ list, key, slots }: EmbeddedKind, device: JsonObject, item: JsonObject) {
  const items = objects(device[list]);
  const at = items.findIndex((other) => text(other[key]) === text(item[key]));
  const overridesNothing = slots !== undefined && Object.keys(item).length === 1;
  const replacement = overridesNothing ? [] : [item];
  return at < 0 ? [...items, ...replacement] : items.toSpliced(at, 1, ...replacement);
}
