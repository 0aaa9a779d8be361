import { requireEachToMatch } from '../fleet/site-filter.ts';
import { asksAcrossFleet } from '../tool/controls.ts';
import type { AnyReadTool } from '../tool/tool.ts';
import type { JsonObject } from '../util/values.ts';
import { runCached } from './cached.ts';
import type { Call } from './call-state.ts';
import { targetOf } from './target.ts';

export async function read(call: Call, tool: AnyReadTool): Promise<JsonObject> {
  const { auditor } = call;
  const across = 'all_controllers' in call.entry.controls && tool.target !== 'fleet';
  let result: object;
  if (across && asksAcrossFleet(call.controls)) {
    await beforeReading(call, tool);
    result = await (await import('./across.ts')).readAcrossFleet(call, tool);
  } else {
    const target = await targetOf(call, tool);
    await beforeReading(call, tool);
    result = await runCached(call, tool, target, await call.contextFor(target));
    // Not every fleet read sweeps: some answer from the store.
    if (tool.target === 'fleet' && asksAcrossFleet(call.controls)) {
      requireEachToMatch(await call.context().fleet(), call.selection);
    }
  }
  if (auditor.attempted) await auditor.finished({ result: 'success' });
  return result as JsonObject;
}

async function beforeReading({ auditor, controls }: Call, tool: AnyReadTool): Promise<void> {
  if (tool.audited || controls.show_secrets) await auditor.attempt();
}
