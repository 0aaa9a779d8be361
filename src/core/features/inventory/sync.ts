import type { SweepRequest } from '../../fleet/selection.ts';
import type { FailureRow } from '../../fleet/sweep.ts';
import { METRICS_DETAIL } from '../../platform/settings/mcp.ts';
import type { Context } from '../../tool/context.ts';
import { readCameras } from './cameras.ts';
import { readLive } from './live.ts';
import type { Part } from './parts.ts';

/** Renews every snapshot of the requested sites. One that cannot be renewed is marked stale. */
export async function syncInventory(
  context: Context,
  request: SweepRequest,
): Promise<{ errors: FailureRow[] }> {
  const parts: Part[] = ['status', 'devices', 'clients', 'versions'];
  if (context.settings.get(METRICS_DETAIL)?.length) parts.push('stats');
  const [{ errors }] = await Promise.all([
    readLive(context, request, parts),
    readCameras(context, request),
  ]);
  return { errors };
}
