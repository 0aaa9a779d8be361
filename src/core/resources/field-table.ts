// A two-way mapping between the Integration API's shape and the classic API's rows.
import { isDeepStrictEqual } from 'node:util';
import { boolean, number, text, texts } from '../unifi/decode/fields.ts';
import { valueAt } from '../util/fields.ts';
import { memoize } from '../util/memoize.ts';
import { DROP, mapFields } from '../util/objects.ts';
import { isObject, type JsonObject } from '../util/values.ts';

export interface FieldMapping {
  /** The field's value in a row. Undefined leaves the field out. */
  show: (row: JsonObject) => unknown;
  /** Classic values by dotted path. It is called for an absent field too. Undefined ones are dropped. */
  store?: (value: unknown, object: JsonObject) => JsonObject;
  /** Where updates merge, the classic values that erase what the field held. See `rewrittenFields`. */
  blanks?: (object: JsonObject) => JsonObject;
}

/** By dotted path in the Integration API's shape. */
export type FieldTable = Record<string, FieldMapping>;

/** A field that differs only in its name. */
export const renamed = (path: string, decode = (value: unknown) => value): FieldMapping => ({
  show: (row) => decode(valueAt(row, path)),
  store: (value) => ({ [path]: value ?? undefined }),
});

export const textField = (path: string) => renamed(path, text);

export const numberField = (path: string) => renamed(path, number);

/** `whenAbsent` is what a row without the field means. */
export const switchField = (path: string, whenAbsent = false) =>
  renamed(path, (value) => boolean(value) ?? whenAbsent);

/** A switch that some releases lack, shown only where the row has it. */
export const optionalSwitch = (path: string) =>
  renamed(path, (value) => boolean(value) ?? undefined);

/** Text that the classic API keeps as "" when it is not set. */
export const optionalText = (path: string): FieldMapping => ({
  ...renamed(path, (value) => (value === '' ? undefined : (text(value) ?? undefined))),
  blanks: () => ({ [path]: '' }),
});

/** A list that the classic API keeps as [] when it is not set. */
export const optionalList = (path: string): FieldMapping => ({
  ...renamed(path, (value) => (texts(value).length > 0 ? texts(value) : undefined)),
  blanks: () => ({ [path]: [] }),
});

/** A list that the classic API keeps in numbered fields, such as `dhcpd_dns_1` to `dhcpd_dns_4`. */
export function numberedList(prefix: string, length: number): FieldMapping {
  const slots = Array.from({ length }, (_, at) => `${prefix}${at + 1}`);
  return {
    show(row) {
      const items = slots.map((slot) => text(row[slot])).filter(Boolean);
      return items.length > 0 ? items : undefined;
    },
    store: (list) => Object.fromEntries(slots.map((slot, at) => [slot, texts(list)[at]])),
    blanks: () => Object.fromEntries(slots.map((slot) => [slot, ''])),
  };
}

/** A field that counts only while a classic switch is on. */
export const behindSwitch = (name: string, inner: FieldMapping): FieldMapping => ({
  show: (row) => (boolean(row[name]) ? inner.show(row) : undefined),
  store: (value, object) =>
    value === undefined ? {} : { [name]: true, ...inner.store?.(value, object) },
  blanks: (object) => ({ [name]: false, ...inner.blanks?.(object) }),
});

/** `values` has the classic word for each of ours. Any other word passes as it is, both ways. */
export function enumField(path: string, values: Record<string, string>): FieldMapping {
  const pairs = Object.entries(values);
  return {
    show(row) {
      const value = text(valueAt(row, path));
      return pairs.find(([, theirs]) => theirs === value)?.[0] ?? value;
    },
    store: (value) => ({ [path]: pairs.find(([ours]) => ours === value)?.[1] ?? value }),
  };
}

/** Mappings that are shown only for some rows, and stored only for some objects. */
export function when(
  applies: { row: (row: JsonObject) => boolean; object: (object: JsonObject) => boolean },
  table: FieldTable,
): FieldTable {
  const entries = Object.entries(table).map(
    ([path, { show, store, blanks }]): [string, FieldMapping] => [
      path,
      {
        show: (row) => (applies.row(row) ? show(row) : undefined),
        store: (value, object) => (store && applies.object(object) ? store(value, object) : {}),
        blanks: (object) => (blanks && applies.object(object) ? blanks(object) : {}),
      },
    ],
  );
  return Object.fromEntries(entries);
}

export function showRow(table: FieldTable, row: JsonObject): JsonObject {
  const shown: JsonObject = { id: text(row._id) };
  for (const { steps, show } of compiled(table)) put(shown, steps, show(row));
  return shown;
}

export function storeObject(table: FieldTable, object: JsonObject): JsonObject {
  const row: JsonObject = {};
  for (const { path, store } of compiled(table)) {
    const values = store?.(valueAt(object, path), object) ?? {};
    for (const [classicPath, value] of Object.entries(values)) {
      put(row, classicPath.split('.'), value);
    }
  }
  return row;
}

/**
 * For a back end's `complete`. An update merges, so a field that is removed, or a list that is
 * shortened, would keep its old classic values. This erases those that the row holds.
 */
export function rewrittenFields(
  table: FieldTable,
  row: JsonObject,
  wanted: JsonObject,
): JsonObject {
  const entries = Object.entries(table).flatMap(([path, { show, store, blanks }]) => {
    const value = valueAt(wanted, path);
    if (!blanks || isDeepStrictEqual(show(row), value)) return [];
    const empty = Object.entries(blanks(wanted));
    const erased = empty.filter(([field]) => row[field]);
    // A copied object may carry the switch, turned off, of a field that is now being set.
    const isSwitchedOff = empty.some(([field, blank]) => valueAt(wanted.classic, field) === blank);
    if (erased.length === 0 && !isSwitchedOff) return [];
    const stored = Object.entries(store?.(value, wanted) ?? {});
    return [...erased, ...stored.filter(([, one]) => one !== undefined)];
  });
  return Object.fromEntries(entries.map(([field, value]) => [`classic.${field}`, value]));
}

/** What `row` has that `mapped` does not. Older controllers give numbers as text, which is the same. */
export function unmappedPart(row: JsonObject, mapped: JsonObject): JsonObject {
  return mapFields(row, (value, key) => {
    const other = mapped[key];
    if (isObject(value) && isObject(other)) {
      const inner = unmappedPart(value, other);
      return Object.keys(inner).length > 0 ? inner : DROP;
    }
    const isSame =
      isDeepStrictEqual(value, other) || (typeof other === 'number' && value === String(other));
    return isSame ? DROP : value;
  });
}

/** The table as a list with its paths split, since a sweep translates thousands of rows by it. */
const compiled = memoize((table: FieldTable) =>
  Object.entries(table).map(([path, { show, store }]) => {
    return { path, steps: path.split('.'), show, store };
  }),
);

/** The steps come from a table, never from input. */
function put(object: JsonObject, steps: string[], value: unknown, depth = 0): void {
  if (value === undefined) return;
  const key = steps[depth] ?? '';
  if (depth === steps.length - 1) {
    object[key] = value;
    return;
  }
  const inner = isObject(object[key]) ? { ...object[key] } : {};
  put(inner, steps, value, depth + 1);
  object[key] = inner;
}
