// From one URL, a scenario or an API description to the requests that a run sends.
import { readRecords } from '../../platform/files/records.ts';
import { BENCH_MAX_REQUEST_BYTES } from '../../platform/settings/bench.ts';
import type { Settings } from '../../platform/settings/settings.ts';
import { hasCode, invalid, UnifiError } from '../../util/errors.ts';
import { capturesOf, checkNoCapturedRouting, type StepCapture } from './flow.ts';
import type { WrkInput } from './input.ts';
import { scenarioFromOpenapi } from './openapi.ts';
import { type HeaderMap, impliedType, mergeHeaders, type Request, serialise } from './request.ts';
import { readScenario, type Scenario, type ScenarioRequest, type Value } from './scenario.ts';
import type { Skipped } from './skipped.ts';
import { fill, placeholderFor, shownPath, type Template, variablesIn } from './template.ts';

const MOST_VARIANTS = 100_000;

export interface WeightedRequest {
  weight: number;
  /** What a preview shows: the request with its variables by name, except those that fix its path. */
  template: Template;
  /** One for each value of its variables. They are sent in turn. */
  variants: Request[];
  captures: StepCapture[];
}

export const isFlow = (routes: { captures: StepCapture[] }[]) =>
  routes.some(({ captures }) => captures.length > 0);

export interface Workload {
  routes: WeightedRequest[];
  skipped: Skipped[];
}

type Variables = Map<string, Value[]>;

export async function workloadOf(
  input: WrkInput,
  path: string,
  settings: Settings,
): Promise<Workload> {
  if (input.openapi !== undefined) {
    const built = await scenarioFromOpenapi({ ...input, openapi: input.openapi }, settings);
    const routes = await routesOf(built.scenario, { ...input, vars: {} }, path, settings);
    return { routes, skipped: built.skipped };
  }
  if (input.scenario === undefined) return { routes: [singleRoute(input, path)], skipped: [] };
  const source = input.scenario_source ?? 'scenario';
  const scenario = await readScenario(input.scenario, source, settings);
  return { routes: await routesOf(scenario, input, path, settings), skipped: [] };
}

function singleRoute(input: WrkInput, path: string): WeightedRequest {
  const text = input.body ?? input.body_base64;
  const encoding = input.body === undefined ? 'base64' : 'utf8';
  const body = text === undefined ? undefined : Buffer.from(text, encoding);
  const method = input.method ?? (body ? 'POST' : 'GET');
  const request = { method, path, headers: mergeHeaders(impliedType(body), input.headers), body };
  serialise(request);
  return {
    weight: 1,
    template: { ...request, body: body?.toString() },
    variants: [request],
    captures: [],
  };
}

async function routesOf(scenario: Scenario, input: WrkInput, path: string, settings: Settings) {
  if (path.includes('?')) {
    throw invalid('The URL of a scenario has no query.', "Put it in each request's path.");
  }
  const base = (path === '/' ? (scenario.base_path ?? '') : path).replace(/\/$/, '');
  const captures = capturesOf(scenario.requests);
  const captured = new Map(captures.flat().map(({ variable }) => [variable.name, variable]));
  const pending = new Set(captured.keys());
  const drafts = scenario.requests.map((request, index) => {
    const common = headersReady(scenario.headers, pending);
    const template = templateOf(request, base, common, headersReady(input.headers, pending));
    const names = variablesIn(template);
    const early = names.find((name) => pending.has(name));
    if (early !== undefined) {
      throw invalid(
        `Request ${index + 1} uses {{${early}}} before it is captured.`,
        'Move it below the request that captures the value.',
      );
    }
    for (const name of Object.keys(request.capture ?? {})) pending.delete(name);
    return { weight: request.weight, template, names: names.filter((name) => !captured.has(name)) };
  });
  checkCapturedNames([...captured.keys()], { ...scenario.variables, ...input.vars });
  const used = new Set(drafts.flatMap(({ names }) => names));
  const variables = await variablesOf(scenario, used, input, settings);
  const spend = budget(settings);
  const longest = (names: string[]) =>
    Math.max(1, ...names.map((name) => variables.get(name)?.length ?? 0));

  return drafts.map(({ weight, template, names }, index): WeightedRequest => {
    // In a flow, every request of one pass must take the same row.
    const length = longest(captured.size > 0 && longest(names) > 1 ? [...used] : names);
    const variants = Array.from({ length }, (_, row) => {
      try {
        const request = fill(
          template,
          (name) => captured.get(name) ?? valueFor(variables.get(name) ?? [], row),
        );
        checkNoCapturedRouting(request.headers);
        spend(serialise(request).length);
        return request;
      } catch (error) {
        if (!hasCode(error, 'invalid_input')) throw error;
        const where = `Request ${index + 1}${length > 1 ? `, with value ${row + 1}` : ''}`;
        throw new UnifiError(error.code, `${where}: ${error.message}`, { hint: error.hint });
      }
    });
    const shown = { ...template, path: shownPath(template, variables) };
    return { weight, template: shown, variants, captures: captures[index] ?? [] };
  });
}

/** Lists advance together, so a table's row stays whole, and a shorter list starts over. */
const valueFor = (values: Value[], row: number) => values[row % values.length] ?? '';

/** A shared header, such as `Authorization: Bearer {{token}}`, waits until its value is captured. */
function headersReady(headers: HeaderMap | undefined, pending: Set<string>): HeaderMap {
  const ready = ([name, value]: [string, string]) =>
    !variablesIn({ headers: { [name]: value } }).some((variable) => pending.has(variable));
  return Object.fromEntries(Object.entries(headers ?? {}).filter(ready));
}

function checkCapturedNames(names: string[], given: object): void {
  for (const name of names) {
    if (placeholderFor(name) === undefined) {
      throw invalid(`Cannot capture "${name}".`, 'Name it with letters, digits, _, - and dots.');
    }
    if (Object.hasOwn(given, name)) {
      throw invalid(`{{${name}}} is both captured and given a value.`, 'Rename one of the two.');
    }
  }
}

function templateOf(
  { method, path, headers, body: written }: ScenarioRequest,
  base: string,
  common: HeaderMap | undefined,
  given: HeaderMap | undefined,
): Template {
  const body = written ?? undefined;
  const isJson = typeof body === 'string' ? /^\s*(\[|\{(?!\{))/.test(body) : body !== undefined;
  const type = isJson ? { 'Content-Type': 'application/json' } : undefined;
  return {
    method: method ?? (body === undefined ? 'GET' : 'POST'),
    path: base + path,
    headers: mergeHeaders(type, common, headers, given),
    body,
  };
}

async function variablesOf(
  scenario: Scenario,
  used: Set<string>,
  { vars = {}, csv, csv_source: source = 'variables.csv' }: WrkInput,
  settings: Settings,
): Promise<Variables> {
  const unused = Object.keys(vars).find((name) => !used.has(name));
  if (unused !== undefined) {
    const known = [...used].join(', ') || 'none';
    throw invalid(`No request uses {{${unused}}}.`, `The scenario's variables are: ${known}.`);
  }
  const listed = Object.entries({ ...scenario.variables, ...vars });
  const variables: Variables = new Map(listed.map(([name, value]) => [name, [value].flat()]));
  const open = [...used].filter((name) => !variables.has(name));
  if (open.length === 0) return variables;
  if (csv === undefined) {
    throw invalid(
      `There is no value for ${open.map((name) => `{{${name}}}`).join(', ')}.`,
      scenario.csv === undefined
        ? 'List it under `variables`, give it as a var, or name a CSV file that has such a column.'
        : "Only `unifi bench wrk` reads the file that a scenario names. Pass the table's text as csv.",
    );
  }

  const columns = Object.fromEntries(open.map((name) => [name, []]));
  const options = { source, columns, required: open, maxRows: MOST_VARIANTS };
  const rows = await readRecords(csv, { ...options, extraColumns: 'keep' }, settings);
  if (rows.length === 0) throw invalid(`${source} has no rows.`, 'Add one below its header.');
  for (const name of open) {
    const cells = rows.map(({ values }) => values[name]);
    if (!cells.every((cell) => typeof cell === 'string')) {
      throw invalid(`${source}: ${name} holds a list or a map.`, 'Give each row one value.');
    }
    variables.set(name, cells);
  }
  return variables;
}

/** Stops a scenario as soon as it has grown too large, rather than once it is built. */
function budget(settings: Settings): (bytes: number) => void {
  const left = { bytes: settings.get(BENCH_MAX_REQUEST_BYTES), variants: MOST_VARIANTS };
  return (bytes) => {
    if (--left.variants < 0) {
      const message = `The scenario makes more than ${MOST_VARIANTS} distinct requests.`;
      throw new UnifiError('limit_exceeded', message, { hint: 'Use fewer values or rows.' });
    }
    if ((left.bytes -= bytes) < 0) {
      throw new UnifiError('limit_exceeded', "The scenario's requests are too large together.", {
        hint: `Use fewer values or smaller bodies, or raise ${BENCH_MAX_REQUEST_BYTES.name}.`,
      });
    }
  };
}
