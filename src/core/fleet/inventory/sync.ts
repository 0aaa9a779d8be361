import type { Context } from '../../pipeline/context.ts';
import type { SweepRequest } from '../selection.ts';
import type { FailureRow } from '../sweep.ts';
import { readLive } from './live.ts';

/** Renews every snapshot of the requested sites. One that cannot be renewed is marked stale. */
export async function syncInventory(
  context: Context,
  request: SweepRequest,
): Promise<{ errors: FailureRow[] }> {
  const { errors } = await readLive(context, request, ['status', 'devices', 'clients', 'versions']);
  return { errors };
}
