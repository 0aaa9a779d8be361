// Listings that come in pages. A listing is whole or it is an error.
import pLimit from 'p-limit';
import { MAX_PAGES, MAX_REPLY_BYTES } from '../platform/settings/limits.ts';
import type { Setting, Settings } from '../platform/settings/settings.ts';
import { UnifiError } from '../util/errors.ts';
import { isObject, type JsonObject } from '../util/values.ts';
import type { Page, Window } from './api.ts';
import { object } from './decode/fields.ts';
import { badResponse } from './failures.ts';

export interface Listing {
  /** The prefix of every error message: the controller's name. */
  title: string;
  settings: Settings;
  /** The setting that limits its rows, if one does. */
  rowLimit?: Setting<number>;
}

/** What one call asks of one console at once. */
export const REQUESTS_AT_ONCE = 10;

/** A server may send a few pages with nothing new. This many in a row is a listing with no end. */
const MOST_IDLE_PAGES = 20;
/** The fields that identify a row, in any of the vendor's APIs. */
const KEY_FIELDS = ['id', '_id', 'macAddress', 'mac_address', 'mac'];

/** Limits the pages of one listing, and the memory that its rows take. */
export class ListingBudget {
  readonly #listing: Listing;
  #pages = 0;
  #rows = 0;
  #bytes = 0;

  constructor(listing: Listing) {
    this.#listing = listing;
  }

  takePage(): void {
    this.expectPages(++this.#pages);
  }

  expectPages(pages: number): void {
    const most = this.#listing.settings.get(MAX_PAGES);
    if (pages > most) throw this.#exceeded(most, 'pages', MAX_PAGES.name);
  }

  takeRows(rows: unknown[], bytes = JSON.stringify(rows).length): void {
    const { settings, rowLimit } = this.#listing;
    this.#rows += rows.length;
    this.#bytes += bytes;
    if (rowLimit && this.#rows > settings.get(rowLimit)) {
      throw this.#exceeded(settings.get(rowLimit), 'rows', rowLimit.name);
    }
    const mostBytes = settings.get(MAX_REPLY_BYTES);
    if (this.#bytes > mostBytes)
      throw this.#exceeded(mostBytes / 2 ** 20, 'MB', MAX_REPLY_BYTES.name);
  }

  #exceeded(most: number, unit: string, setting: string): UnifiError {
    const problem = `the listing has more than ${most.toLocaleString('en-US')} ${unit}`;
    return new UnifiError('limit_exceeded', `${this.#listing.title}: ${problem}.`, {
      hint: `Ask for less, or raise ${setting}.`,
    });
  }
}

export function rowsOf(rows: unknown, { title }: Listing): unknown[] {
  if (Array.isArray(rows)) return rows;
  throw badResponse(title, 'the reply is not a list');
}

/** A row's identity within its listing: its id or, failing that, its whole content. */
export function rowKey(row: unknown): string {
  const fields = object(row);
  for (const name of KEY_FIELDS) {
    const value = fields[name];
    if (value && (typeof value === 'string' || typeof value === 'number'))
      return `${name} ${value}`;
  }
  return JSON.stringify(row);
}

export interface CursorPage {
  rows: unknown;
  /** Empty or absent on the last page. */
  next: string | null | undefined;
  /** The size of the reply, where it is known. That spares measuring the rows. */
  bytes?: number;
}

export interface CursorListing extends Listing {
  keyOf?: (row: JsonObject) => string;
  /** Called for each page that brings a new row. */
  onProgress?: () => void;
}

/** Every row, once, of a listing that hands out a cursor or token for the next page. */
export async function allByCursor(
  listing: CursorListing,
  fetchPage: (cursor: string | undefined) => Promise<CursorPage>,
): Promise<JsonObject[]> {
  const { title, keyOf = rowKey, onProgress } = listing;
  const budget = new ListingBudget(listing);
  const pages: JsonObject[][] = [];
  const [cursors, keys] = [new Set<string>(), new Set<string>()];
  let cursor: string | undefined;
  let idlePages = 0;
  for (;;) {
    budget.takePage();
    const { rows, next, bytes } = await fetchPage(cursor);
    const listed = rowsOf(rows, listing).filter(isObject);
    const unseen = listed.filter((row) => !keys.has(keyOf(row)));
    for (const row of unseen) keys.add(keyOf(row));
    budget.takeRows(unseen, bytes);
    pages.push(unseen);
    idlePages = unseen.length > 0 ? 0 : idlePages + 1;
    if (idlePages === 0) onProgress?.();

    if (!next) return pages.flat();
    if (cursors.has(next)) throw badResponse(title, 'the listing repeats a page and never ends');
    if (idlePages >= MOST_IDLE_PAGES) {
      throw badResponse(
        title,
        `the listing never ends: ${idlePages} pages in a row had no new row`,
      );
    }
    cursors.add(next);
    cursor = next;
  }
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
