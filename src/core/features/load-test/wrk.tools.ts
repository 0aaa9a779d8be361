import { onlyStep } from '../../tool/plan.ts';
import { defineTool } from '../../tool/tool.ts';
import { EXIT } from '../../util/errors.ts';
import { checkCombination, openapiInput, wrkInput } from './input.ts';
import { scenarioFromOpenapi } from './openapi.ts';
import { prepareRun } from './prepare.ts';
import { planOf } from './preview.ts';
import { performRun } from './run.ts';

export const wrk = defineTool({
  name: 'wrk',
  module: 'bench',
  tier: 'destructive',
  description:
    'Load test an HTTP service with wrk. It sends one request, a scenario (weighted, or a flow that captures values from replies) or the GETs of an OpenAPI description, with authentication, and returns requests a second, latency percentiles, errors and statuses. The target must be loopback, a local controller or listed in UNIFI_BENCH_ALLOW_HOSTS.',
  tags: ['benchmark', 'load test', 'stress', 'performance', 'throughput', 'latency', 'rps', 'p99'],
  target: 'none',
  input: wrkInput,
  check: checkCombination,
  plan: async (input, context) => planOf(await prepareRun(input, context), input),
  apply: (plan, context, input) => performRun(onlyStep(plan).data, input, context),
  exitCode: ({ passed }) => (passed ? undefined : EXIT.checkFailed),
  undo: "What a load test's requests changed is not known.",
});

export const buildWrkScenario = defineTool({
  name: 'build_wrk_scenario',
  module: 'bench',
  tier: 'read',
  description:
    'Turn an OpenAPI description into a load test scenario, for editing. It lists the operations that it had to skip, and sends nothing.',
  tags: ['openapi', 'swagger', 'generate', 'print scenario', 'benchmark'],
  target: 'none',
  input: openapiInput,
  run: (input, { settings }) => scenarioFromOpenapi(input, settings),
});
