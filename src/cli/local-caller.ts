import { localPrincipal } from '../core/auth/identity.ts';
import { readPreference, writePreference } from '../core/platform/preferences.ts';
import type { Runtime } from '../core/platform/runtime.ts';
import type { Caller } from '../core/tool/caller.ts';

export function localCaller(runtime: Runtime): Caller {
  return {
    channel: 'cli',
    identify: () => localPrincipal(runtime),
    selection: {
      async get() {
        const name = await readPreference(runtime, 'controller');
        return typeof name === 'string' ? name : undefined;
      },
      set: (name) => writePreference(runtime, 'controller', name),
    },
  };
}
