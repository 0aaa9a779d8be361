// Calls tools through the real pipeline and store without starting a process, for bulk cases.
import { createRuntime } from '../../src/core/app/runtime.ts';
import { localPrincipal } from '../../src/core/auth/identity.ts';
import { callTool } from '../../src/core/pipeline/index.ts';
import { Settings } from '../../src/core/platform/settings/settings.ts';
import { type Home, onCleanup } from './cli.ts';
import { trustUnless } from './trust.ts';

/** `caller` overrides parts of the local CLI caller, such as its `channel` or `ask`. */
export function openCaller(home: Home, { env = {}, caller = {}, guarded = false } = {}) {
  const warnings = [];
  const runtime = createRuntime({
    settings: new Settings({ ...trustUnless(guarded), ...home.env, ...env }),
    directories: {
      config: home.env.UNIFI_CONFIG_DIR,
      data: home.env.UNIFI_DATA_DIR,
      cache: home.env.UNIFI_CACHE_DIR,
    },
    version: '0.0.0',
    warn: (message) => warnings.push(message),
  });
  onCleanup(() => runtime.close());
  const who = { channel: 'cli', identify: () => localPrincipal(runtime), ...caller };

  const outcome = (tool, input = {}, request = {}) =>
    callTool(runtime, who, {
      tool,
      arguments: input,
      signal: new AbortController().signal,
      ...request,
    });
  /** Resolves to the result, or rejects with the UnifiError. */
  const call = async (tool, input?, request?) => (await outcome(tool, input, request)).result;
  return { runtime, warnings, outcome, call };
}
