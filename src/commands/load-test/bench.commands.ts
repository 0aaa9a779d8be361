import { Flags } from '@oclif/core';
import { toolCommand } from '../../cli/command.ts';
import type { Session } from '../../cli/session.ts';
import type { buildWrkScenario, wrk } from '../../core/features/load-test/wrk.tools.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { describeCaveats, describeRun } from './views.ts';

export const topics = { bench: 'Load test an HTTP service' };

const file = (description: string) => Flags.string({ description, helpValue: 'FILE' });

async function prepare(input: JsonObject, flags: JsonObject, { runtime }: Session) {
  const { readLoadTestFlags } = await import('./input.ts');
  return { ...input, ...(await readLoadTestFlags(flags, runtime.settings)) };
}

const openapiNames = { openapi: null, openapi_source: null, operations: 'operation', vars: 'var' };
const OPENAPI_HELP = 'An OpenAPI description, as JSON or YAML';

export default {
  'bench wrk': toolCommand<typeof wrk>({
    tool: 'wrk',
    args: ['url'],
    flagNames: {
      ...openapiNames,
      headers: null,
      body: null,
      body_base64: null,
      scenario: null,
      scenario_source: null,
      csv: null,
      csv_source: null,
      baseline: null,
    },
    extraFlags: {
      header: Flags.string({
        char: 'H',
        description: 'A header, or a file with one on each line',
        helpValue: "'NAME: VALUE'|@FILE",
        multiple: true,
        multipleNonGreedy: true,
      }),
      body: Flags.string({ description: 'The request body', helpValue: 'TEXT|@FILE|-' }),
      scenario: file('Weighted requests, or a flow that captures values, as YAML or JSON'),
      csv: file("The scenario's variables, in place of the file that it names"),
      openapi: file(`${OPENAPI_HELP}. \`bench scenario\` prints what it would send`),
      baseline: file('An earlier --json result to compare with'),
    },
    prepare,
    examples: [
      [
        "Test a controller's API, with its saved key",
        'bench wrk /proxy/network/integration/v1/sites --controller harbour-dental --duration 2s',
      ],
      [
        'Fail a CI job if a service is slow',
        'bench wrk http://localhost:8080/health --max-p99 250ms --max-error-rate 1% --confirm',
      ],
      [
        'Run a scenario, with a token',
        'bench wrk http://localhost:8080 --scenario shop.yaml --bearer-env SHOP_TOKEN',
      ],
      [
        'Send every GET of an API',
        'bench wrk http://localhost:8080 --openapi api.json --var userId=7',
      ],
    ],
    view: {
      text: describeRun,
      summary: describeCaveats,
    },
  }),

  'bench scenario': toolCommand<typeof buildWrkScenario>({
    tool: 'build_wrk_scenario',
    flagNames: openapiNames,
    extraFlags: {
      openapi: Flags.string({ description: OPENAPI_HELP, helpValue: 'FILE', required: true }),
    },
    prepare,
    examples: [
      ['Print a scenario of every GET', 'bench scenario --openapi api.json --var userId=7'],
      ['Choose the operations', 'bench scenario --openapi api.json --operation createUser'],
    ],
    view: {
      text: async ({ scenario }) => (await import('../../cli/render/yaml.ts')).toYaml(scenario),
      summary: describeCaveats,
    },
  }),
};
