// Runs a reading tool at one target, through the cache where that is allowed. By now the caller has
// been authorised for the tool and has been found to see the target.
import { cacheService } from '../fleet/cache/service.ts';
import { siteLabels } from '../fleet/labels.ts';
import type { Target } from '../fleet/model.ts';
import { CACHE_ENABLED } from '../platform/settings/scale.ts';
import type { Context, Contexts } from '../tool/context.ts';
import type { TargetKind } from '../tool/entry.ts';
import type { AnyReadTool } from '../tool/tool.ts';
import { redact } from '../util/redact.ts';
import type { Call } from './call-state.ts';

export async function runCached(
  call: Call,
  tool: AnyReadTool,
  target: Target | undefined,
  context: Contexts[TargetKind],
): Promise<object> {
  const { runtime, controls, given } = call;
  const run = async () => tool.run(call.input, context);
  const seconds = tool.cacheSeconds;
  const needsLiveReplies = call.servesAWrite || call.request.inspector !== undefined;
  if (!target || !seconds || controls.show_secrets || needsLiveReplies) return run();
  const cache = runtime.settings.get(CACHE_ENABLED) && (await runtime.use(cacheService));
  if (!cache) return run();

  const input = Object.entries(given).sort(([one], [other]) => one.localeCompare(other));
  const view = target.console ? null : [controls.controller, await viewOf(target, context)];
  const about = [runtime.version, input, view];
  const question = { target, tool: tool.name, about, seconds, fresh: controls.fresh === true };
  return cache.through(question, async () => {
    const result = await run();
    return redact(tool.conceal?.(result) ?? result);
  });
}

/** A controller's own tool shows only the sites that the caller sees, with their labels. */
async function viewOf({ controller }: Target, context: Context) {
  const fleet = await context.fleet();
  const sites = fleet
    .consoles(controller)
    .flatMap((console) => fleet.sites(console))
    .map((site) => [site.console.id, site.console.alias, site.shortName, siteLabels(site)]);
  return [context.principal.scope.labels, sites.map((site) => JSON.stringify(site)).sort()];
}
