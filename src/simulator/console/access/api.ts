// What the routes of UniFi Access share: its envelope, its scopes and its paging.
import { integerParameter, json, Refusal } from '../../server/messages.ts';
import type { Route } from '../../server/router.ts';
import type { ConsoleContext } from '../context.ts';

type Area =
  'space' | 'user' | 'visitor' | 'policy' | 'credential' | 'device' | 'system_log' | 'webhook';

export interface AccessRoute extends Route<ConsoleContext> {
  /** What the token must have. */
  scope: `${'view' | 'edit'}:${Area}`;
}

export const PAGING = ['page_num', 'page_size'];

export const success = (data: unknown = null, more = {}) =>
  json({ code: 'SUCCESS', msg: 'success', data, ...more });

/** A well-formed request that Access turns down. The error comes inside HTTP 200. */
export function refuseUnless(condition: unknown, code: string, message: string): asserts condition {
  if (!condition) throw new Refusal(200, message, code);
}

export function requireValid(condition: unknown): asserts condition {
  if (!condition) throw new Refusal(400, 'Invalid parameters.');
}

export function byId<Row extends { id: string }>(
  rows: Row[],
  id: unknown,
  code = 'CODE_RESOURCE_NOT_FOUND',
): Row {
  const row = rows.find((one) => one.id === id);
  refuseUnless(row, code, 'The resource was not found.');
  return row;
}

export function idsIn(value: unknown, known: { id: string }[]): string[] {
  requireValid(Array.isArray(value));
  return value.map((id) => byId(known, id).id);
}

/** No largest page is documented. This one is small, and the size that is echoed is wrong, as on hardware. */
const LARGEST_PAGE = 25;

export function pageOf<Row>(rows: Row[], query: URLSearchParams) {
  const page_num = integerParameter(query, 'page_num', { fallback: 1, least: 1 });
  const asked = integerParameter(query, 'page_size', { fallback: LARGEST_PAGE, least: 1 });
  const size = Math.min(asked, LARGEST_PAGE);
  return {
    page: rows.slice((page_num - 1) * size, page_num * size),
    pagination: { page_num, page_size: rows.length, total: rows.length },
  };
}

export function paged(rows: unknown[], query: URLSearchParams) {
  const { page, pagination } = pageOf(rows, query);
  return success(page, { pagination });
}
