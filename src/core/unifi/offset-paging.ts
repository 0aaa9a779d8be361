// Listings paged by offset and limit. A row that leaves between two requests moves every later row
// up, so one that is still there can fall between the pages. The total cannot show this when another
// row joins. So pages overlap, and a listing counts only if each page shares rows with the one before.
import { UnifiError } from '../util/errors.ts';
import { isObject, type JsonObject } from '../util/values.ts';
import type { Page, Window } from './api.ts';
import { badResponse } from './failures.ts';
import { inParallel, type Listing, ListingBudget, rowKey, rowsOf } from './paging.ts';

interface OffsetPage {
  rows: unknown;
  total: number | null;
  /** The offset that the reply says it starts at. */
  offset?: number | null;
  /** The size of the reply, where it is known. That spares measuring the rows. */
  bytes?: number;
}

type OffsetListing = Listing & { pageSize: number };
type FetchPage = (offset: number, limit: number) => Promise<OffsetPage>;

interface ReadPage {
  offset: number;
  rows: unknown[];
  keys: string[];
  total: number | null;
}

/**
 * Consecutive pages must share this many adjacent rows. A single row could have moved in the list.
 */
const SHARED_ROWS = 2;
/** The overlap of each further attempt, as a share of a page. Wider absorbs a larger shift. */
const RETRY_OVERLAPS = [1 / 8, 1 / 4, 1 / 2];

/** A window of a listing. It holds every row that was there throughout, once. */
export async function allByOffset(
  listing: OffsetListing,
  window: Window,
  fetchPage: FetchPage,
): Promise<Page<JsonObject>> {
  const start = window.offset ?? 0;
  const stop = start + (window.limit ?? Infinity);
  const overlaps = [0, ...RETRY_OVERLAPS].map((share) =>
    Math.max(SHARED_ROWS, Math.ceil(share * listing.pageSize)),
  );

  for (const [attempt, overlap] of overlaps.entries()) {
    const pages = await readPages(listing, { start, stop, overlap }, fetchPage);
    if (hasGap(pages)) continue;
    const rows = distinctRows(pages);
    const total = pages.at(-1)?.total ?? null;
    const expected = total === null ? rows.length : Math.min(stop, total) - start;
    const heldStill = rows.length === expected && pages.every((page) => page.total === total);
    // A second read usually finds the list unchanged. A busy site's always changes, so any read
    // without gaps is accepted.
    if (attempt === 0 && pages.length > 1 && !heldStill) continue;

    const data = rows.slice(0, window.limit).filter(isObject);
    const reachedEnd = total === null || (pages.length > 1 && total <= stop);
    const totalCount = reachedEnd ? start + rows.length : total;
    return { offset: start, limit: window.limit ?? null, count: data.length, totalCount, data };
  }
  throw new UnifiError(
    'unavailable',
    `${listing.title}: the listing changed too fast to be read whole, in ${overlaps.length} tries.`,
    { hint: 'Try again when fewer rows are coming and going, or ask for less.' },
  );
}

/** One reading, in order of offset. The pages after the first are fetched in parallel. */
async function readPages(
  listing: OffsetListing,
  { start, stop, overlap }: { start: number; stop: number; overlap: number },
  fetchPage: FetchPage,
): Promise<ReadPage[]> {
  const { title, pageSize } = listing;
  const budget = new ListingBudget(listing);
  let opening: string | undefined;

  async function read(offset: number, end: number): Promise<ReadPage> {
    budget.takePage();
    const page = await fetchPage(offset, Math.min(pageSize, end - offset));
    const rows = rowsOf(page.rows, listing).slice(0, end - offset);
    budget.takeRows(rows, page.bytes);
    if (rows.length === 0 && offset < Math.min(end, page.total ?? 0)) {
      throw badResponse(title, `the listing stopped at ${offset} of ${page.total ?? 0} rows`);
    }
    const keys = rows.map(rowKey);
    const head = keys.length > 1 ? keys.slice(0, 2).join('\n') : '';
    if ((rows.length > 0 && (page.offset ?? offset) !== offset) || (head && head === opening)) {
      throw badResponse(title, 'the listing repeats a page');
    }
    opening ??= head;
    return { offset, rows, keys, total: page.total };
  }

  // The server may cap the page size below what was asked for.
  const overlapOf = ({ rows }: ReadPage) => Math.min(overlap, Math.floor(rows.length / 2));

  /** Goes on until the range is full, so that a page cut short leaves no gap. */
  async function readRange(from: number, end: number): Promise<ReadPage[]> {
    const range: ReadPage[] = [];
    for (let offset = from; ;) {
      const page = await read(offset, end);
      range.push(page);
      if (isLast(page) || endOf(page) >= end) return range;
      offset = endOf(page) - overlapOf(page);
    }
  }

  const first = await read(start, stop);
  if (isLast(first) || endOf(first) >= stop) return [first];
  const size = first.rows.length;
  const step = size - overlapOf(first);
  if (first.total === null) return [first, ...(await readRange(start + step, stop))];

  const length = Math.ceil((Math.min(stop, first.total) - endOf(first)) / step);
  budget.expectPages(1 + length);
  const offsets = Array.from({ length }, (_, index) => start + (index + 1) * step);
  // The last range is left open, since rows that arrive meanwhile push others past the end.
  const ranges = await inParallel(offsets, (offset) =>
    readRange(offset, offset === offsets.at(-1) ? stop : offset + size),
  );
  const pages = [first, ...ranges.flat()].sort((one, other) => one.offset - other.offset);
  // A list that shrank ends before the pages that were asked for.
  const last = pages.findIndex(isLast);
  return last < 0 ? pages : pages.slice(0, last + 1);
}

const endOf = ({ offset, rows }: ReadPage) => offset + rows.length;
const isLast = (page: ReadPage) =>
  page.rows.length === 0 || endOf(page) >= (page.total ?? Infinity);

function hasGap([first, ...rest]: ReadPage[]): boolean {
  let furthest = first;
  for (const page of rest) {
    if (furthest && !follows(page, furthest)) return true;
    if (furthest && endOf(page) > endOf(furthest)) furthest = page;
  }
  return false;
}

function follows(page: ReadPage, earlier: ReadPage): boolean {
  const overlap = endOf(earlier) - page.offset;
  // Pages of one row cannot overlap, which leaves only their totals to compare.
  if (overlap <= 0) return page.total === earlier.total;
  const shared = Math.min(SHARED_ROWS, overlap, page.keys.length);
  return (
    shared > 0 &&
    (hasRun(earlier.keys, page.keys.slice(0, shared)) ||
      hasRun(page.keys, earlier.keys.slice(-shared)))
  );
}

function hasRun(keys: string[], run: string[]): boolean {
  return keys.some((_, at) => run.every((key, index) => keys[at + index] === key));
}

function distinctRows(pages: ReadPage[]): unknown[] {
  if (pages.length === 1) return pages[0]?.rows ?? [];
  const seen = new Set<string | undefined>();
  return pages.flatMap(({ rows, keys }) => {
    const unseen = rows.filter((_, index) => !seen.has(keys[index]));
    for (const key of keys) seen.add(key);
    return unseen;
  });
}
