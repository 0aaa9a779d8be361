// Where a classic collection's rows are kept: by themselves, or as a view of the Integration API's state.
import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Entity } from '../../../state/configuration.ts';
import { gatewayOf, legacyId } from '../../../state/facts.ts';
import type { Random } from '../../../state/random.ts';
import { slot } from '../../../state/slot.ts';
import type { Site } from '../../../state/types.ts';
import { type EditableKind, type Fields, remove, save } from '../../network/collections.ts';
import { isRecord } from '../../network/releases/schema.ts';

export interface RowStore {
  list: (site: Site) => Fields[];
  /** Adds a row or, given the old one, replaces it. Returns its `_id`. */
  put: (row: Fields, site: Site, old?: Fields) => unknown;
  drop: (row: Fields, site: Site) => void;
}

const newId = () => randomBytes(12).toString('hex');

export const objectIn = (value: unknown): Fields => (isRecord(value) ? value : {});
export const itemsIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The fields that have a value, which is all that JSON keeps. */
export const defined = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));

/** Rows that only the classic API knows, in a slot. */
export const ownRows = (rowsOf: (site: Site) => Fields[]): RowStore => ({
  list: rowsOf,
  put(row, site, old) {
    const rows = rowsOf(site);
    const _id = old?._id ?? newId();
    rows[old ? rows.findIndex((one) => one._id === _id) : rows.length] = { _id, ...row };
    return _id;
  },
  drop({ _id }, site) {
    const rows = rowsOf(site);
    rows.splice(
      rows.findIndex((one) => one._id === _id),
      1,
    );
  },
});

/** Like `ownRows`, for what a gateway does. A site without one starts with none. */
export const gatewayRows = (name: string, seed: (site: Site, random: Random) => Fields[]) =>
  ownRows(
    slot(name, (site: Site, random) =>
      gatewayOf(site) ? seed(site, random).map((row) => ({ _id: random.hex(24), ...row })) : [],
    ),
  );

/** Rows that follow from other state, with what was written laid over them. Null marks a deletion. */
export function overlaidRows(name: string, derive: (site: Site) => Fields[]): RowStore {
  const changesOf = slot<Site, Record<string, Fields | null>>(name, () => ({}));
  return {
    list(site) {
      const rows = new Map(derive(site).map((row) => [row._id, row]));
      for (const [_id, change] of Object.entries(changesOf(site))) {
        if (change) rows.set(_id, { _id, ...rows.get(_id), ...change });
        else rows.delete(_id);
      }
      return [...rows.values()];
    },
    put(row, site, old) {
      const id = typeof old?._id === 'string' ? old._id : newId();
      const derived = derive(site).find(({ _id }) => _id === id) ?? {};
      changesOf(site)[id] = Object.fromEntries(
        Object.entries(row).filter(([field, value]) => !isDeepStrictEqual(value, derived[field])),
      );
      return id;
    },
    drop: ({ _id }, site) => void (changesOf(site)[String(_id)] = null),
  };
}

interface Translation<T extends Entity> {
  kind: EditableKind<T>;
  toRow: (thing: T, site: Site) => Fields;
  fromRow: (row: Fields, site: Site, old?: T) => Fields;
}

/** By UUID: the row as it was last written, and what the object then translated to. */
const writtenOf = slot<Site, Record<string, Fields>>('classic-fields', () => ({}));
const translatedOf = slot<Site, Record<string, Fields>>('classic-translations', () => ({}));

/**
 * Objects that both APIs know, kept in the Integration API's shape. A field reads back as it was
 * written, whether or not that shape has it, until the object is changed there.
 */
export function sharedRows<T extends Entity>({ kind, toRow, fromRow }: Translation<T>): RowStore {
  function rowOf(thing: T, site: Site): Fields {
    const [now, then] = [toRow(thing, site), translatedOf(site)[thing.id] ?? {}];
    const changed = Object.keys({ ...then, ...now })
      .filter((field) => !isDeepStrictEqual(now[field], then[field]))
      .map((field): [string, unknown] => [field, now[field]]);
    const written = writtenOf(site)[thing.id];
    return defined({ _id: legacyId(thing.id), ...now, ...written, ...Object.fromEntries(changed) });
  }
  const thingOf = (row: Fields | undefined, site: Site) =>
    kind.thingsOf(site).find(({ id }) => legacyId(id) === row?._id);
  return {
    list: (site) => kind.thingsOf(site).map((thing) => rowOf(thing, site)),
    put(row, site, oldRow) {
      const old = thingOf(oldRow, site);
      const thing = save(kind, site, defined(fromRow(row, site, old)), old);
      writtenOf(site)[thing.id] = row;
      translatedOf(site)[thing.id] = structuredClone(toRow(thing, site));
      return legacyId(thing.id);
    },
    drop(row, site) {
      const thing = thingOf(row, site);
      if (thing) remove(kind, site, thing);
    },
  };
}
