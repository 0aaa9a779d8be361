// A cut result is kept for a while, so that continuing it runs nothing again and skips no row.
import { LRUCache } from 'lru-cache';
import { randomBytes } from 'node:crypto';
import type { Service } from '../core/platform/runtime.ts';
import { UnifiError } from '../core/util/errors.ts';
import type { JsonObject } from '../core/util/values.ts';
import type { Exchange } from './exchange.ts';
import { bytesOf, type Page, Pages } from './pages.ts';
import { CURSOR_PREFIX } from './request.ts';

const KEPT_MINUTES = 10;
const KEPT_BYTES = 64 * 1024 * 1024;

interface Kept {
  pages: Pages;
  tool: string;
  owner: string;
}

const keptResults: Service<LRUCache<string, Kept>> = {
  open: () =>
    new LRUCache({
      maxSize: KEPT_BYTES,
      ttl: KEPT_MINUTES * 60_000,
      ttlAutopurge: true,
      updateAgeOnGet: true,
    }),
};

export async function firstPage(
  exchange: Exchange,
  tool: string,
  result: JsonObject,
  budget = Infinity,
): Promise<JsonObject> {
  const { runtime, resultBytes } = exchange.host;
  const limit = Math.min(budget, resultBytes);
  const bytes = bytesOf(result);
  if (bytes <= limit) return result;

  const pages = new Pages(result);
  const page = pages.page(limit);
  if (!page.next) return page.body;
  const id = randomBytes(9).toString('base64url');
  // A token revoked during its call still hears the outcome, and nobody can continue it.
  const owner = await ownerOf(exchange).catch(() => '');
  const kept = await runtime.use(keptResults);
  kept.set(id, { pages, tool, owner }, { size: Math.min(bytes, KEPT_BYTES) });
  return withCursor(page, id, tool);
}

export async function nextPage(
  exchange: Exchange,
  tool: string,
  cursor: string,
): Promise<JsonObject> {
  const { runtime, resultBytes } = exchange.host;
  const owner = await ownerOf(exchange);
  const [, id = '', offsets = ''] =
    new RegExp(`^${CURSOR_PREFIX}([\\w-]+):(\\d+(?:\\.\\d+)*)$`).exec(cursor) ?? [];
  const kept = (await runtime.use(keptResults)).get(id);
  if (kept?.owner !== owner || kept.tool !== tool) {
    throw new UnifiError(
      'not_found',
      'That cursor has expired, or is not for this tool and caller.',
      {
        hint: `A cursor lasts ${KEPT_MINUTES} minutes. Nothing was run; a call without it starts afresh.`,
      },
    );
  }
  return withCursor(kept.pages.page(resultBytes, offsets.split('.').map(Number)), id, tool);
}

/** Includes the role and the limits, so that a change to either ends what was begun before it. */
async function ownerOf({ caller }: Exchange): Promise<string> {
  return JSON.stringify(await caller.identify());
}

/** A tool's own `next_cursor` shows on the last page only, where following it skips nothing. */
function withCursor({ body, next }: Page, id: string, tool: string): JsonObject {
  if (!next) return body;
  const notice = {
    truncated: true,
    remaining: next.remaining,
    next_cursor: `${CURSOR_PREFIX}${id}:${next.offsets.join('.')}`,
    how_to_continue: `Call ${tool} with cursor set to next_cursor.`,
  };
  return { ...notice, ...body, ...notice };
}
