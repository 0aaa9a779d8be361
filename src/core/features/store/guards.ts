import { liveWorkers } from '../../platform/heartbeat.ts';
import { DATABASE_URL, databaseUrlIn } from '../../platform/settings/scale.ts';
import type { Context } from '../../tool/context.ts';
import { UnifiError } from '../../util/errors.ts';

export function requireSqlite({ settings }: Context, hint: string): void {
  if (!databaseUrlIn(settings)) return;
  const message = `This is for a SQLite store, and ${DATABASE_URL.name} selects PostgreSQL.`;
  throw new UnifiError('unsupported', message, { hint });
}

export async function requireNoWorker(context: Context): Promise<void> {
  const [worker] = await liveWorkers(await context.store());
  if (!worker) return;
  throw new UnifiError('conflict', `A worker is running on this store: ${worker.holder}.`, {
    hint: 'Stop it first.',
  });
}
