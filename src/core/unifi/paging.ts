// Listings that come in pages. A listing is whole or it is an error.
import pLimit from 'p-limit';
import { UnifiError } from '../errors.ts';
import { MAX_PAGES } from '../settings/limits.ts';
import type { Settings } from '../settings/settings.ts';
import { isObject, type JsonObject } from '../values.ts';
import type { Page, Window } from './api.ts';
import { nonsense } from './failures.ts';

export interface Listing {
  /** Opens every message: the controller's name. */
  title: string;
  settings: Settings;
}

/** What one call asks of one console at once. */
export const REQUESTS_AT_ONCE = 10;

function checkPageCount(pages: number, { title, settings }: Listing): void {
  const most = settings.get(MAX_PAGES);
  if (pages <= most) return;
  throw new UnifiError(
    'limit_exceeded',
    `${title}: the listing has more than ${most.toLocaleString('en-US')} pages.`,
    {
      hint: `Ask for less, or raise ${MAX_PAGES.name}.`,
    },
  );
}

function rowsOf(rows: unknown, { title }: Listing): unknown[] {
  if (Array.isArray(rows)) return rows;
  throw nonsense(title, 'the reply is not a list');
}

export interface CursorPage {
  rows: unknown;
  /** Empty or absent on the last page. */
  next: string | null | undefined;
}

/** Every row of a listing that hands out a cursor or token for the next page. */
export async function allByCursor(
  listing: Listing,
  fetchPage: (cursor: string | undefined) => Promise<CursorPage>,
): Promise<JsonObject[]> {
  const pages: unknown[][] = [];
  const seen = new Set<string>();
  let cursor: string | undefined;
  for (;;) {
    checkPageCount(pages.length + 1, listing);
    const { rows, next } = await fetchPage(cursor);
    pages.push(rowsOf(rows, listing));
    if (!next) return pages.flat().filter(isObject);
    if (seen.has(next)) throw nonsense(listing.title, 'the listing repeats a page and never ends');
    seen.add(next);
    cursor = next;
  }
}

export interface OffsetPage {
  rows: unknown;
  total: number | null;
  /** The offset that the reply says it starts at. */
  offset?: number | null;
}

/** A window of a listing by offset and limit, fetching the pages after the first in parallel. */
export async function allByOffset(
  listing: Listing & { pageSize: number },
  window: Window,
  fetchPage: (offset: number, limit: number) => Promise<OffsetPage>,
): Promise<Page<JsonObject>> {
  const { title, pageSize } = listing;
  const start = window.offset ?? 0;
  const stop = start + (window.limit ?? Infinity);
  let pages = 0;
  let opening: string | undefined;

  async function read(offset: number, end: number) {
    checkPageCount(++pages, listing);
    const page = await fetchPage(offset, Math.min(pageSize, end - offset));
    const rows = rowsOf(page.rows, listing).slice(0, end - offset);
    if (rows.length === 0 && offset < Math.min(end, page.total ?? 0)) {
      throw nonsense(title, `the listing stopped at ${offset} of ${page.total ?? 0} rows`);
    }
    const ids = rows.length > 1 ? rows.slice(0, 2).map(idOf).join('') : '';
    if ((rows.length > 0 && (page.offset ?? offset) !== offset) || (ids && ids === opening)) {
      throw nonsense(title, 'the listing repeats a page');
    }
    opening ??= ids;
    return { rows, total: page.total };
  }

  /** Goes on until the range is full, so that a page cut short leaves no gap. */
  async function readRange(from: number, end: number): Promise<unknown[]> {
    const range: unknown[][] = [];
    for (let offset = from; offset < end;) {
      const { rows, total } = await read(offset, end);
      range.push(rows);
      offset += rows.length;
      if (rows.length === 0 || offset >= (total ?? Infinity)) break;
    }
    return range.flat();
  }

  const first = await read(start, stop);
  // The server may cap the page size below what was asked for.
  const step = first.rows.length;
  const end = Math.min(stop, first.total ?? Infinity);
  const parts = [first.rows];
  if (step > 0 && first.total === null) {
    parts.push(await readRange(start + step, end));
  } else if (step > 0 && start + step < end) {
    const count = Math.ceil((end - start) / step);
    checkPageCount(count, listing);
    const offsets = Array.from({ length: count - 1 }, (_, index) => start + (index + 1) * step);
    // The last range is left open, since rows that arrive meanwhile push others past the end.
    const endOf = (offset: number) => (offset + step < end ? offset + step : stop);
    parts.push(...(await inParallel(offsets, (offset) => readRange(offset, endOf(offset)))));
  }

  const rows = parts.flat().filter(isObject);
  const data = pages > 1 ? withoutRepeats(rows) : rows;
  const totalCount = first.total ?? start + data.length;
  return { offset: start, limit: window.limit ?? null, count: data.length, totalCount, data };
}

function idOf(row: unknown): string {
  return isObject(row) && typeof row.id === 'string' ? row.id : '';
}

/** A row that arrives while the pages are read pushes another on to the next page as well. */
function withoutRepeats(rows: JsonObject[]): JsonObject[] {
  const seen = new Set<string>();
  return rows.filter((row) => {
    const id = idOf(row);
    return id === '' || (!seen.has(id) && seen.add(id));
  });
}

/** A few at a time, in order, and no more once one has failed. */
export async function inParallel<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  if (items.length <= 1) return Promise.all(items.map(work));
  const limit = pLimit(REQUESTS_AT_ONCE);
  try {
    return await limit.map(items, work);
  } finally {
    limit.clearQueue();
  }
}

/** A window of a listing that came whole. */
export function windowOf<Row>(rows: Row[], { offset = 0, limit }: Window): Page<Row> {
  const data = rows.slice(offset, offset + (limit ?? Infinity));
  return { offset, limit: limit ?? null, count: data.length, totalCount: rows.length, data };
}
