// The one place that joins the features to the pipeline.
import { recordUsage } from '../features/discovery/usage/journal.ts';
import { checkSuiteLoader } from '../features/findings/suites.ts';
import { upstreamTools } from '../features/upstreams/source.ts';
import { observeCalls } from '../pipeline/index.ts';
import { Runtime, type RuntimeOptions } from '../platform/runtime.ts';
import { resourceLoader } from '../resources/registry.ts';
import { toolSources } from '../tool/sources.ts';
import { rolloutMaker } from '../tool/variants.ts';
import { builtInTools, resourcesIn } from './built-in-tools.ts';

export function createRuntime(options: RuntimeOptions): Runtime {
  const runtime = new Runtime(options);
  runtime.provide(toolSources, [builtInTools, upstreamTools]);
  runtime.provide(resourceLoader, resourcesIn);
  runtime.provide(rolloutMaker, async (loaded) =>
    (await import('../features/rollout/any-write.ts')).rolloutOf(loaded),
  );
  runtime.provide(checkSuiteLoader, async () => (await import('./check-suites.ts')).CHECK_SUITES);
  observeCalls(runtime, recordUsage);
  return runtime;
}
