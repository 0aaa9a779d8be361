// The tools of upstream servers, as last discovered. Their code loads only where there are some.
import { readPreference } from '../../platform/preferences.ts';
import type { Runtime } from '../../platform/runtime.ts';
import type { ToolSource } from '../../tool/sources.ts';

const NONE: never[] = [];

async function hasUpstreams(runtime: Runtime): Promise<boolean> {
  return (await readPreference(runtime, 'upstreams')) !== undefined;
}

export const upstreamTools: ToolSource = {
  async list(runtime) {
    if (!(await hasUpstreams(runtime))) return NONE;
    const { knownTools } = await import('./offers.ts');
    return (await knownTools(runtime)).entries;
  },

  async find(runtime, name) {
    if (!(await hasUpstreams(runtime))) return undefined;
    const offered = await (await import('./offers.ts')).offersOf(runtime, name);
    if (!offered) return undefined;
    const { entry, offers } = offered;
    return { entry, load: async () => (await import('./tool.ts')).toolOf(entry, offers) };
  },
};
