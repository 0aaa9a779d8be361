import type { SweepRequest } from '../../fleet/selection.ts';
import type { FailureRow } from '../../fleet/sweep.ts';
import type { Context } from '../../tool/context.ts';
import { readLive } from './live.ts';

/** Renews every snapshot of the requested sites. One that cannot be renewed is marked stale. */
export async function syncInventory(
  context: Context,
  request: SweepRequest,
): Promise<{ errors: FailureRow[] }> {
  const { errors } = await readLive(context, request, ['status', 'devices', 'clients', 'versions']);
  return { errors };
}
