// A call's arguments can change what its tool is aimed at: one site of a console, or many sites.
import type { Runtime, Service } from '../platform/runtime.ts';
import { invalid } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import { asksForRollout } from './controls.ts';
import { loadTool } from './sources.ts';
import type { LoadedTool } from './tool.ts';

type RolloutMaker = (loaded: LoadedTool) => Promise<LoadedTool>;

/** Turns a write to one site into the tool that rolls it out. `app/runtime.ts` provides it. */
export const rolloutMaker: Service<RolloutMaker> = {
  open: () => () => Promise.reject(new Error('This runtime has no rollouts.')),
};

/** The tool as these arguments call it. They are not yet validated. */
export async function loadCalledTool(
  runtime: Runtime,
  name: string,
  given: JsonObject,
): Promise<LoadedTool> {
  const loaded = withSiteIfNamed(await loadTool(runtime, name), given);
  return asksForRollout(loaded.entry, given) ? (await runtime.use(rolloutMaker))(loaded) : loaded;
}

function withSiteIfNamed(loaded: LoadedTool, given: JsonObject): LoadedTool {
  const { entry, tool } = loaded;
  if (tool.target !== 'console' || !tool.perSite) return loaded;
  if (tool.perSite(given))
    return { entry: { ...entry, target: 'site' }, tool: { ...tool, target: 'site' } };
  if (!given.site_id && !given.sites && !given.all_sites) return loaded;
  // Refused in `check`, so only once the caller has been authorised.
  const check = () => {
    throw invalid(
      'Sites were selected, but the path has no {site}.',
      'For example: api/s/{site}/stat/health',
    );
  };
  return { entry, tool: { ...tool, check } };
}
