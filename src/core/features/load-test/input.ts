// The arguments of a load test. Whatever may hold a secret is marked, and so is never audited.
import * as z from 'zod';
import { jsonObject, pairs, secret } from '../../tool/inputs.ts';
import { invalid } from '../../util/errors.ts';
import { duration } from '../../util/values.ts';
import { headerMap, method } from './request.ts';

export const MIN_RENEWAL_SECONDS = 0.5;
const LONGEST_TIMEOUT_SECONDS = 60;
const NOT_A_SHARE = 'expected a percentage such as 1%, or a fraction from 0 to 1';

const wholeSeconds = duration.refine(Number.isInteger, 'wrk counts in whole seconds');

const share = z.preprocess(
  (value) =>
    typeof value === 'string' && /^\s*\d*\.?\d+\s*%\s*$/.test(value)
      ? parseFloat(value) / 100
      : value,
  z.number(NOT_A_SHARE).min(0, NOT_A_SHARE).max(1, NOT_A_SHARE),
);

const sourceOf = (what: string) =>
  z.string().optional().describe(`The name of the ${what} file, for messages and its format`);

export const openapiInput = {
  openapi: secret('The text of an OpenAPI description, as JSON or YAML'),
  openapi_source: sourceOf('OpenAPI'),
  operations: z
    .array(z.string().trim().min(1))
    .optional()
    .describe('Take these operations in place of every GET: an operationId, or "POST /path"'),
  vars: pairs('Values for parameters and scenario variables').meta({ writeOnly: true }).optional(),
};

export const wrkInput = {
  url: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe("The URL, or with a controller a path. A scenario's paths are added to it"),
  controller: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe("Use this local controller's address and saved credentials"),

  threads: z.int().positive().optional().describe('Threads (default: 2, or 1 for odd connections)'),
  connections: z.int().positive().default(10).describe('Connections kept open, over all threads'),
  duration: wholeSeconds.default(10).describe('How long to send load'),
  timeout: wholeSeconds
    .refine((seconds) => seconds <= LONGEST_TIMEOUT_SECONDS, 'at most 60s')
    .default(2)
    .describe('A slower reply counts as a timeout'),
  count_statuses: z
    .boolean()
    .default(true)
    .describe('Count replies by HTTP status, which costs some speed against a fast server'),

  method: method.optional().describe('HTTP method (default: GET, or POST with a body)'),
  headers: headerMap.meta({ description: 'Headers, by name', writeOnly: true }).optional(),
  body: secret('The request body', z.string()).optional(),
  body_base64: z.base64().meta({ description: 'A binary body', writeOnly: true }).optional(),

  scenario: secret(
    'The text of a scenario of weighted or chained requests, as YAML or JSON',
  ).optional(),
  scenario_source: sourceOf('scenario'),
  csv: secret("The text of a CSV table whose columns are the scenario's variables").optional(),
  csv_source: sourceOf('CSV'),
  ...openapiInput,
  openapi: openapiInput.openapi.optional(),

  bearer: secret('A bearer token').optional(),
  basic_user: z
    .string()
    .regex(/^[^:]+$/, 'a user name has no colon; give the password separately')
    .optional()
    .describe('The user name for basic authentication'),
  basic_password: secret('The password for basic authentication').optional(),
  api_key: secret('An API key').optional(),
  api_key_header: z.string().optional().describe('The header for the key (default: X-API-Key)'),
  login_url: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe('A path or URL to POST a login to. Its token or cookies are used for the run'),
  login_body: secret("The login's body, as JSON or a form").optional(),
  login_token_field: z
    .string()
    .optional()
    .describe("Where the token is in the login's reply, such as data.jwt"),
  login_renew_every: duration
    .refine((seconds) => seconds >= MIN_RENEWAL_SECONDS, `at least ${MIN_RENEWAL_SECONDS}s`)
    .optional()
    .describe('How often to log in again (default: at half the lifetime that the reply states)'),
  fingerprint: z
    .string()
    .optional()
    .describe("The SHA-256 that the target's certificate must have"),
  allow_exposed_credentials: z
    .boolean()
    .default(false)
    .describe(
      'Send credentials beyond loopback, though wrk checks no certificate and they can be intercepted',
    ),

  max_p99: duration.optional().describe('Fail if p99 latency is above this, such as 250ms'),
  min_rps: z.number().positive().optional().describe('Fail below this many requests a second'),
  max_error_rate: share
    .optional()
    .describe('Fail if more than this share fails: 1% or 0.01. With any other gate, 1% by default'),
  baseline: jsonObject('An earlier result to compare with').optional(),
  max_regression: share
    .optional()
    .describe('Fail if the rate or p99 is this much worse than the baseline: 10% or 0.1'),
};

export type WrkInput = z.output<z.ZodObject<typeof wrkInput>>;
export type OpenapiInput = z.output<z.ZodObject<typeof openapiInput>>;
type Name = keyof WrkInput;

/** At most one of each group. */
const EXCLUSIVE: Name[][] = [
  ['controller', 'bearer', 'basic_user', 'api_key', 'login_url'],
  ['scenario', 'openapi', 'body', 'body_base64'],
  ['scenario', 'openapi', 'method'],
];

/** An argument, then those of which it needs one. */
const DEPENDENT: [Name, ...Name[]][] = [
  ['basic_user', 'basic_password'],
  ['basic_password', 'basic_user'],
  ['api_key_header', 'api_key'],
  ['login_url', 'login_body'],
  ['login_body', 'login_url'],
  ['login_token_field', 'login_url'],
  ['login_renew_every', 'login_url'],
  ['operations', 'openapi'],
  ['csv', 'scenario'],
  ['vars', 'scenario', 'openapi'],
  ['max_regression', 'baseline'],
];

export function checkCombination(input: WrkInput): void {
  const given = (name: Name) => input[name] !== undefined;
  for (const group of EXCLUSIVE) {
    const clash = group.filter(given);
    if (clash.length > 1) throw invalid(`${clash.join(' and ')} do not go together.`, 'Give one.');
  }
  for (const [name, ...needed] of DEPENDENT) {
    if (given(name) && !needed.some(given)) {
      throw invalid(`${name} needs ${needed.join(' or ')}.`, `Add that, or leave ${name} out.`);
    }
  }
}
