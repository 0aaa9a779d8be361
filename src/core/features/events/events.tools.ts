import * as z from 'zod';
import { Fleet } from '../../fleet/fleet.ts';
import { sleep } from '../../platform/http/waiting.ts';
import { duringOutage } from '../../platform/store/outage.ts';
import type { FleetContext } from '../../tool/context.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { invalid } from '../../util/errors.ts';
import { duration, pastMoment } from '../../util/values.ts';
import { idAt, scanEvents, type StoredEvent } from './stored.ts';

const POLL_MS = 250;
/** A caller that cannot stream rows waits for all of them, and times out soon. */
const WAIT_SECONDS = { usual: 10, most: 50 };

const common = {
  module: 'events',
  tier: 'read',
  target: 'fleet',
  fields: ['id', 'received_at', 'type', 'controller', 'console', 'site', 'message', 'mac'],
} satisfies Partial<Parameters<typeof defineTool>[0]>;
const type = z
  .string()
  .trim()
  .toLowerCase()
  .max(100)
  .optional()
  .describe('Only this type of event, or a pattern such as protect.*');

export const listEvents = defineTool({
  ...common,
  name: 'list_events',
  description: 'List the events that webhooks have delivered, newest first.',
  tags: ['webhook', 'alarm manager', 'alerts', 'notifications', 'recent'],
  input: {
    type,
    since: pastMoment.optional().describe('Received from this time: 2h, 7d or a date'),
    until: pastMoment.optional().describe('Received before this time'),
    limit: z.int().positive().max(10_000).default(100).describe('Return at most this many'),
    cursor: z.int().nonnegative().optional().describe('The next_cursor of the page before'),
  },
  check({ since, until }) {
    if (since && until && since >= until) throw invalid('since is not before until.', 'Swap them.');
  },
  async run({ type, since, until, limit, cursor }, context) {
    const after = since && idAt(since.getTime()) - 1;
    const before = cursor ?? (until && idAt(until.getTime()));
    const rows: StoredEvent[] = [];
    for await (const { event } of scanEvents(context, { type, after, before, order: 'desc' })) {
      if (!event) continue;
      if (rows.length === limit) return { ...listOf(rows), next_cursor: rows.at(-1)?.id ?? null };
      rows.push(event);
    }
    return { ...listOf(rows), next_cursor: null };
  },
});

export const tailEvents = defineTool({
  ...common,
  name: 'tail_events',
  description:
    'Follow the events that webhooks deliver, as they arrive. Over MCP it returns the first to arrive; pass `last_id` back as `after_id` to miss none.',
  tags: ['webhook', 'alarm manager', 'watch', 'stream', 'live'],
  input: {
    type,
    since: pastMoment.optional().describe('Begin with those received from this time'),
    after_id: z.int().nonnegative().optional().describe('Begin after this event'),
    duration: duration.optional().describe('Stop after this long'),
  },
  async run({ type, since, after_id, duration }, context) {
    const { emit, signal } = context;
    const seconds = emit
      ? (duration ?? Infinity)
      : Math.min(duration ?? WAIT_SECONDS.usual, WAIT_SECONDS.most);
    const endsAt = Date.now() + seconds * 1000;
    const start = after_id ?? idAt(since?.getTime() ?? Date.now()) - 1;
    const rows: StoredEvent[] = [];
    let after = start;
    const catchUp = async () => {
      const query = { type, after, order: 'asc' } as const;
      for await (const { id, event } of scanEvents(await renewed(context), query)) {
        after = id;
        if (event) (emit ?? rows.push.bind(rows))(event);
      }
    };
    while (!signal.aborted) {
      // A tail with no end has time to wait for the store, and then misses nothing.
      await (seconds === Infinity ? duringOutage(undefined, catchUp()) : catchUp());
      if (rows.length > 0 || Date.now() >= endsAt) break;
      await sleep(POLL_MS, signal).catch(() => undefined);
    }
    return { ...listOf(rows), last_id: rows.at(-1)?.id ?? start };
  },
});

/** A tail runs for a long time, so it must notice a revoked token or a changed label. */
async function renewed(context: FleetContext): Promise<FleetContext> {
  const { runtime, caller, signal } = context;
  const { scope } = await caller.identify();
  return {
    ...context,
    fleet: () => Fleet.open(runtime, scope.labels, { signal, mayWrite: false }),
  };
}
