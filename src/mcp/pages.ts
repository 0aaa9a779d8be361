// Cuts a result that is too long into pages, each ending at a row.
import { isObject, type JsonObject } from '../core/util/values.ts';

/** A shorter list is repeated whole on every page. */
const SHORT_LIST_BYTES = 512;
/** Deep enough for `error.plan.changes`. */
const DEEPEST_LIST = 3;
/** Room for the cursor, the hint and the counts of what remains. */
const NOTICE_BYTES = 600;
const NARROW = 'Too large to return whole. Narrow the call, or pass fields to choose parts.';

/** An array, or a fan-out's map of results, whose rows are then its entries. */
interface List {
  path: string[];
  keyed: boolean;
  rows: unknown[];
}

export interface Page {
  body: JsonObject;
  /** Where each list goes on, and how many rows each has left. Absent on the last page. */
  next?: { offsets: number[]; remaining: Record<string, number> };
}

export function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value ?? null));
}

export class Pages {
  readonly #lists: List[];
  /** The result with its long lists emptied and moved last, so that totals come first. */
  readonly #frame: JsonObject;

  constructor(result: JsonObject) {
    this.#lists = listsIn(result, []);
    this.#frame = this.#lists.reduce((frame, list) => withRows(frame, list, []), result);
  }

  /** The bytes that each page has for rows. */
  room(limit: number): number {
    const names = this.#lists.map(({ path }) => path.join('.'));
    return limit - NOTICE_BYTES - bytesOf(names) - 16 * names.length - bytesOf(this.#frame);
  }

  /** Whether no field and no row would have to be abridged. */
  holdEverything(limit: number): boolean {
    const room = this.room(limit);
    const fits = (row: unknown) => bytesOf(row) < room;
    return room >= limit / 4 && this.#lists.every(({ rows }) => rows.every(fits));
  }

  page(limit: number, from: number[] = []): Page {
    const wholeRoom = this.room(limit);
    if (this.#lists.length === 0 || wholeRoom < limit / 4) {
      const whole = this.#lists.reduce(
        (frame, list) => withRows(frame, list, list.rows),
        this.#frame,
      );
      return { body: abridged(whole, limit) };
    }

    const parts = this.#lists.map((list, index) => ({
      list,
      offset: from[index] ?? 0,
      rows: [] as unknown[],
    }));
    let room = wholeRoom;
    // The lists take turns, so that many errors cannot crowd out the data, nor the reverse.
    for (let open = parts; open.length > 0;) {
      open = open.filter((part) => {
        if (part.offset >= part.list.rows.length) return false;
        const row = fitted(part.list, part.offset, wholeRoom - 1);
        const bytes = bytesOf(row) + 1;
        // A page takes at least one row, so that continuing always ends.
        if (bytes > room && room < wholeRoom) return false;
        room -= bytes;
        part.rows.push(row);
        part.offset += 1;
        return true;
      });
    }

    const body = parts.reduce((frame, { list, rows }) => withRows(frame, list, rows), this.#frame);
    const left = parts
      .map(({ list, offset }) => [list.path.join('.'), list.rows.length - offset] as const)
      .filter(([, count]) => count > 0);
    if (left.length === 0) return { body };
    return {
      body,
      next: { offsets: parts.map(({ offset }) => offset), remaining: Object.fromEntries(left) },
    };
  }
}

function listsIn(object: JsonObject, parent: string[]): List[] {
  return Object.entries(object).flatMap(([key, value]): List[] => {
    const path = [...parent, key];
    if (isObject(value) && path.join('.') !== 'results') {
      return path.length < DEEPEST_LIST ? listsIn(value, path) : [];
    }
    const rows: unknown = isObject(value) ? Object.entries(value) : value;
    const long = Array.isArray(rows) && bytesOf(rows) > SHORT_LIST_BYTES;
    return long ? [{ path, keyed: isObject(value), rows }] : [];
  });
}

function withRows(object: JsonObject, list: List, rows: unknown[], depth = 0): JsonObject {
  const key = list.path[depth] ?? '';
  const { [key]: inner, ...others } = object;
  if (depth + 1 < list.path.length) {
    return { ...others, [key]: withRows(inner as JsonObject, list, rows, depth + 1) };
  }
  return { ...others, [key]: list.keyed ? Object.fromEntries(rows as [string, unknown][]) : rows };
}

/** A row, abridged if no page could hold it. */
function fitted({ rows, keyed }: List, index: number, limit: number): unknown {
  const row = rows[index];
  if (bytesOf(row) <= limit) return row;
  const shorten = (value: unknown, room: number) =>
    abridged(isObject(value) ? value : { value }, room);
  if (!keyed) return shorten(row, limit);
  const [name, value] = row as [string, unknown];
  return [name, shorten(value, limit - bytesOf([name, '']))];
}

/** Keeps the fields that fit, smallest first, and the start of a long text. It names the rest. */
function abridged(object: JsonObject, limit: number): JsonObject {
  const fields = Object.entries(object)
    .map(([name, value]) => ({ name, value, bytes: bytesOf({ [name]: value }) }))
    .sort((one, other) => one.bytes - other.bytes);
  const kept: [string, unknown][] = [];
  const omitted: string[] = [];
  let room = limit - NOTICE_BYTES;
  for (const { name, value, bytes } of fields) {
    if (bytes <= room) {
      kept.push([name, value]);
      room -= bytes;
      continue;
    }
    if (bytesOf([...omitted, name]) < NOTICE_BYTES / 2) omitted.push(name);
    if (typeof value === 'string' && room > bytesOf({ [name]: '' })) {
      kept.push([name, startOf(value, room - bytesOf({ [name]: '' }))]);
    }
    room = 0;
  }
  return {
    ...Object.fromEntries(kept),
    truncated: true,
    incomplete_fields: omitted,
    how_to_narrow: NARROW,
  };
}

/** The start of a text, which as JSON takes at most `limit` bytes. */
export function startOf(text: string, limit: number): string {
  let start = text.slice(0, limit);
  while (start && bytesOf(start) > limit) start = start.slice(0, Math.floor(start.length * 0.9));
  // Half of a surrogate pair is no character.
  return start.length < text.length ? start.replace(/[\ud800-\udbff]$/, '') : start;
}
