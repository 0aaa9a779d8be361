import { integerParameter, Refusal, type Reply } from '../server/messages.ts';
import type { Call } from '../server/router.ts';
import { type CloudContext, envelope } from './context.ts';

export const PAGED = ['pageSize', 'nextToken'];

const tokenFor = (offset: number) => Buffer.from(`offset:${offset}`).toString('base64url');

function offsetOf(token: string | null): number {
  if (!token) return 0;
  const offset = /^offset:(\d+)$/.exec(Buffer.from(token, 'base64url').toString())?.[1];
  if (offset === undefined) throw new Refusal(400, `invalid nextToken: ${token}`);
  return Number(offset);
}

/** One page of a Site Manager list. Only that page's rows are rendered. */
export function page<T>(
  { query, account, faults }: Call & CloudContext,
  things: T[],
  view: (thing: T) => object,
): Reply {
  const asked = integerParameter(query, 'pageSize', { fallback: account.pageSize, least: 1 });
  const start = offsetOf(query.get('nextToken'));
  const end = start + Math.min(asked, account.pageSize);
  const next = end < things.length ? tokenFor(end) : undefined;
  const nextToken = faults.repeatCursor ? tokenFor(0) : next;
  return envelope(things.slice(start, end).map(view), { nextToken });
}

const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

/** An optional timestamp, in milliseconds. A bare date is refused. */
export function timestamp(value: unknown, name: string): number | undefined {
  if (value === undefined || value === null) return undefined;
  const time = typeof value === 'string' && RFC_3339.test(value) ? Date.parse(value) : NaN;
  if (!Number.isNaN(time)) return time;
  throw new Refusal(400, `invalid ${name} format: ${JSON.stringify(value)}`);
}
