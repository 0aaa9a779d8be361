// Builds a scenario from an API description.
import { parseDocument } from '../../platform/files/document.ts';
import type { Settings } from '../../platform/settings/settings.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { nearest } from '../../util/nearest.ts';
import { isSecretField } from '../../util/redact.ts';
import { isObject, type JsonObject, withoutBlanks } from '../../util/values.ts';
import {
  ApiDescription,
  objectOf,
  type Operation,
  type Parameter,
  Unusable,
} from './api-description.ts';
import type { OpenapiInput } from './input.ts';
import { method, percentEncode } from './request.ts';
import { checkScenario, type Scenario } from './scenario.ts';
import { NOT_NAMED, type Skipped } from './skipped.ts';
import { placeholderFor } from './template.ts';

const PATH_PARAMETER = /\{([^{}]+)\}/g;

const titleOf = ({ method, path }: Operation) => `${method} ${path}`;

export async function scenarioFromOpenapi(
  { openapi, openapi_source: source = 'openapi', operations: names = [], vars = {} }: OpenapiInput,
  settings: Settings,
): Promise<{ scenario: Scenario; skipped: Skipped[] }> {
  const api = new ApiDescription(await parseDocument(openapi, source, settings), source);
  const skipped: Skipped[] = [];
  const all = api.operations((operation, reason) => skipped.push({ operation, reason }));
  const chosen = names.length > 0 ? new Set(names.map((name) => find(all, name, source))) : all;
  const builder = new RequestBuilder(api, vars);

  const requests = [...chosen].flatMap((operation) => {
    try {
      if (names.length === 0 && operation.method !== 'GET') {
        throw new Unusable(NOT_NAMED);
      }
      return [builder.build(operation)];
    } catch (error) {
      if (!(error instanceof Unusable)) throw error;
      skipped.push({ operation: titleOf(operation), reason: error.message });
      return [];
    }
  });

  const unused = Object.keys(vars).find((name) => !builder.asked.has(name));
  if (unused !== undefined) {
    const similar = nearest(unused, [...builder.asked], 3);
    throw invalid(
      `None of these operations has a parameter named ${unused}.`,
      similar.length > 0 ? `Did you mean ${similar.join(' or ')}?` : 'Leave it out.',
    );
  }
  if (requests.length === 0) {
    const reasons = skipped.slice(0, 5).map(({ operation, reason }) => `${operation}: ${reason}.`);
    throw new UnifiError('invalid_input', [`${source} gives no request.`, ...reasons].join(' '), {
      hint: 'Give the missing values as vars, or name operations other than GETs.',
      details: { skipped },
    });
  }
  const scenario = withoutBlanks({
    base_path: api.basePath || undefined,
    variables: Object.keys(vars).length > 0 ? vars : undefined,
    requests,
  });
  return { scenario: checkScenario(scenario, source), skipped };
}

function find(all: Operation[], name: string, source: string): Operation {
  const title = name.replace(/^(\S+)\s+/, (_, verb: string) => `${verb.toUpperCase()} `);
  const found = all.find((operation) => operation.id === name || titleOf(operation) === title);
  if (found) return found;
  const known = all.flatMap((operation) => [titleOf(operation), operation.id ?? []].flat());
  const similar = nearest(name, known, 3);
  throw new UnifiError('not_found', `${source} has no operation "${name}".`, {
    hint:
      similar.length > 0
        ? `Did you mean ${similar.join(' or ')}?`
        : 'Give an operationId, or a method and path such as "POST /users".',
  });
}

class RequestBuilder {
  /** Every name that a var could have filled. */
  readonly asked = new Set<string>();
  readonly #api: ApiDescription;
  readonly #vars: Map<string, string>;

  constructor(api: ApiDescription, vars: Record<string, string>) {
    this.#api = api;
    this.#vars = new Map(Object.entries(vars));
  }

  build(operation: Operation): JsonObject {
    if (!method.safeParse(operation.method).success) throw new Unusable('wrk cannot send it');
    const parameters = this.#api.parameters(operation);
    // A path's parameter needs a value even where the description forgets to declare it.
    for (const [, name = ''] of operation.path.matchAll(PATH_PARAMETER)) {
      const declared = parameters.some((one) => one.in === 'path' && one.name === name);
      if (!declared) parameters.push({ name, in: 'path' });
    }
    for (const { name } of parameters) this.asked.add(name);
    const filled = (place: string) =>
      parameters
        .filter((parameter) => parameter.in === place)
        .map((parameter) => ({ ...parameter, values: this.#valuesOf(parameter) }))
        .filter(({ values }) => values.length > 0);

    const inPath = new Map(filled('path').map(({ name, values }) => [name, values.join(',')]));
    const path = operation.path.replace(
      PATH_PARAMETER,
      (_, name: string) => inPath.get(name) ?? '',
    );
    const query = filled('query').flatMap(({ name, values, explode = true }) =>
      (explode ? values : [values.join(',')]).map((value) => `${percentEncode(name)}=${value}`),
    );
    const cookies = filled('cookie').map(({ name, values }) => `${name}=${values.join(',')}`);
    const { type, body } = this.#bodyOf(operation, parameters);
    const headers = {
      ...Object.fromEntries(filled('header').map(({ name, values }) => [name, values.join(',')])),
      ...(cookies.length > 0 && { Cookie: cookies.join('; ') }),
      ...(type && type !== 'application/json' && { 'Content-Type': type }),
    };
    return withoutBlanks({
      name: operation.id,
      method: operation.method,
      path: query.length > 0 ? `${path}?${query.join('&')}` : path,
      headers: Object.keys(headers).length > 0 ? headers : undefined,
      body,
    });
  }

  /** A var stays a variable, so that a printed scenario can be given a list of values for it. */
  #given(name: string): string | undefined {
    this.asked.add(name);
    return this.#vars.has(name) ? placeholderFor(name) : undefined;
  }

  #valuesOf(parameter: Parameter): string[] {
    const { name, in: place, schema = parameter } = parameter;
    const variable = this.#given(name);
    if (variable) return [variable];
    // An example key would be refused. The real one comes with the run's authentication.
    if (['header', 'cookie'].includes(place) && isSecretField(name)) return [];

    let value = this.#vars.get(name) ?? this.#api.stated(parameter);
    if (value === undefined && (parameter.required || place === 'path')) {
      value = this.#api.sample(schema, () => undefined, name);
    }
    const values: unknown[] = [value ?? []].flat();
    if (values.some(isObject)) {
      if (!parameter.required && place !== 'path') return [];
      throw new Unusable(`${name} is an object, which has no one spelling`);
    }
    return values.map((one) => (place === 'header' ? String(one) : percentEncode(String(one))));
  }

  #bodyOf({ definition }: Operation, parameters: Parameter[]): { type?: string; body?: unknown } {
    if (parameters.some((one) => one.in === 'formData' && one.required)) {
      throw new Unusable('its body is a form');
    }
    const swagger = parameters.find((parameter) => parameter.in === 'body');
    const { content, required } = swagger
      ? { content: { 'application/json': swagger }, required: swagger.required }
      : this.#api.resolve(definition.requestBody);
    const types = Object.keys(objectOf(content));
    const type = types.find((one) => /json/i.test(one)) ?? types[0];
    if (type === undefined) return {};

    const media = objectOf(objectOf(content)[type]);
    const stated = this.#api.stated(media);
    if (/json/i.test(type)) {
      const body =
        stated ?? this.#api.sample(media.schema, (name) => this.#given(name), 'its body');
      return { type, body };
    }
    if (typeof stated === 'string') return { type, body: stated };
    if (required) throw new Unusable(`its ${type} body has no example as text`);
    return {};
  }
}
