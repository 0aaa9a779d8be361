import * as z from 'zod';
import { auditService } from '../../audit/log.ts';
import { checkStore } from '../../audit/stored.ts';
import { Runtime } from '../../platform/runtime.ts';
import { postgresUrl, shownAddress } from '../../platform/server-urls.ts';
import { AUDIT_CHAIN_KEY } from '../../platform/settings/audit.ts';
import { DATABASE_SCHEMA, DATABASE_URL } from '../../platform/settings/scale.ts';
import { copyTables, countRows, tablesOf } from '../../platform/store/copy.ts';
import { connectPostgres } from '../../platform/store/open.ts';
import { rotate } from '../../platform/store/rotation.ts';
import { storeService } from '../../platform/store/service.ts';
import type { Writer } from '../../platform/store/store.ts';
import { vaultService } from '../../platform/store/vault.ts';
import type { Context } from '../../tool/context.ts';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool } from '../../tool/tool.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { foldJournal } from '../discovery/usage/fold.ts';
import { requireNoWorker, requireSqlite } from './guards.ts';

const NAME = 'migrate_store';

export const migrateStore = defineTool({
  name: NAME,
  module: 'admin_tools',
  tier: 'fleet-admin',
  description: `Copy unifi's own SQLite store into an empty PostgreSQL schema. The audit chain carries on there, and the SQLite file is kept. Set ${DATABASE_URL.name} afterwards.`,
  tags: ['postgresql', 'database', 'scale out', 'move'],
  target: 'none',
  localOnly: true,
  input: {
    to: z
      .string()
      .trim()
      .describe('A postgres:// URL, or env:NAME for a variable that holds one with its password'),
  },
  async plan({ to }, context) {
    requireSqlite(context, `Unset ${DATABASE_URL.name} for this command, and give it as --to.`);
    const url = addressIn(to, context);
    await requireNoWorker(context);
    const database = await connectPostgres(url, context.runtime);
    await requireEmpty(database, url, context).finally(() => database.destroy());
    const step = {
      summary: `Copy the store to ${shownAddress(url)}, schema ${context.settings.get(DATABASE_SCHEMA)}`,
      target: { name: 'store' },
      data: url,
    };
    return {
      steps: [step],
      warnings: [
        'Stop every server first. What it writes after the copy stays in the SQLite file.',
      ],
    };
  },
  apply(plan, context) {
    const { runtime, signal, callId, principal, caller } = context;
    const url = onlyStep(plan).data;
    return atDestination(url, context, async (there) => {
      const [source, destination] = [await context.store(), await there.use(storeService)];
      const vault = await runtime.use(vaultService);
      await source.flush();
      await source.write((writer) => foldJournal(runtime, writer));
      const rows = await source.write((from) =>
        destination.writeExclusive(async (to) => {
          await requireEmpty(to, url, context);
          const tables = await tablesOf(from);
          await copyTables(from, to, tables, signal);
          // Other machines will have the configured key, and not this one's key file.
          await rotate(to, vault, true);
          // The copy holds this call as pending, and the pipeline completes it only in the source.
          await to
            .updateTable('journal')
            .set({ state: 'applied' })
            .where('call_id', '=', callId)
            .execute();
          return countRows(to, tables);
        }),
      );
      // The copy holds this call's attempt, and the pipeline's outcome goes only to the source.
      const log = await there.use(auditService);
      const call = { callId, operation: NAME, principal, door: caller.channel };
      await log.append({ ...call, eventType: 'admin', tier: 'fleet-admin', result: 'success' });
      return { to: shownAddress(url), schema: context.settings.get(DATABASE_SCHEMA), rows };
    });
  },
  verify: (plan, context) =>
    atDestination(onlyStep(plan).data, context, async (there) => {
      const { read } = await there.use(storeService);
      const key = context.settings.get(AUDIT_CHAIN_KEY);
      const [problem] = (await checkStore(read, { key }, context.signal)).verdict().problems;
      if (!problem) return { status: 'verified' as const };
      return { status: 'mismatch' as const, detail: `Its audit chain fails: ${problem.message}` };
    }),
  undo: 'The SQLite file is kept, so to go back, use that again.',
});

function addressIn(given: string, { settings }: Context): string {
  const variable = /^env:(.+)$/.exec(given)?.[1];
  const url = postgresUrl.safeParse((variable ? settings.variable(variable) : given) ?? '');
  if (url.success) return url.data;
  throw invalid(
    `${variable ?? 'The destination'} is not a PostgreSQL URL.`,
    `Correct it: ${url.error.issues.map(({ message }) => message).join('; ')}.`,
  );
}

async function atDestination<T>(
  url: string,
  { runtime, settings }: Context,
  work: (there: Runtime) => Promise<T>,
): Promise<T> {
  const { directories, version, warn } = runtime;
  const pointed = settings.with({ [DATABASE_URL.name]: url });
  const there = new Runtime({ settings: pointed, directories, version, warn });
  return work(there).finally(() => there.close());
}

/** Two audit chains cannot be joined, so even one record is too many. */
async function requireEmpty(
  database: Pick<Writer, 'selectFrom' | 'introspection'>,
  url: string,
  { settings }: Context,
): Promise<void> {
  const tables = (await database.introspection.getTables()).map(({ name }) => name);
  const counts = await countRows(database, tables);
  const used = tables.filter((table) => !table.endsWith('leases') && counts[table] !== 0);
  if (used.length === 0) return;
  const place = `The schema ${settings.get(DATABASE_SCHEMA)} at ${shownAddress(url)}`;
  throw new UnifiError('conflict', `${place} already has rows in ${used.join(', ')}.`, {
    hint: `Nothing was copied. Name an unused schema in ${DATABASE_SCHEMA.name}, or drop that one.`,
  });
}
