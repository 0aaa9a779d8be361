import { STATUS_CODES } from 'node:http';
import type { Faults } from '../state/faults.ts';
import { Refusal, type Reply, type Request } from './messages.ts';

/** One of the vendor's APIs: where its paths start, and how it words an error. */
export interface Api<Context> {
  base: string;
  error(refusal: Refusal, request: Request, context: Context): Reply;
}

export interface Call extends Request {
  /** The decoded value of a `{name}` in the route's path. */
  param: (name: string) => string;
}

export interface Route<Context> {
  /** The method and the path below the API's base, such as `GET /v1/sites/{siteId}`. */
  on: `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} /${string}`;
  /** The query parameters that it takes. Any other is refused. */
  query?: readonly string[];
  /** Where this is false, the route does not exist. */
  when?: (context: Context) => boolean;
  handle: (call: Call & Context) => Reply;
}

export interface RouteModule<Context, A extends Api<Context> = Api<Context>> {
  api: A;
  routes: Route<Context>[];
}

interface CompiledRoute<Context> extends Route<Context> {
  method: string;
  pattern: RegExp;
}

export class Router<Context, A extends Api<Context> = Api<Context>> {
  readonly #routes = new Map<A, CompiledRoute<Context>[]>();
  /** Longest base first, so that the most particular API claims a path. */
  readonly apis: A[];

  constructor(modules: RouteModule<Context, A>[]) {
    for (const { api, routes } of modules) {
      this.#routes.set(api, [...(this.#routes.get(api) ?? []), ...routes.map(compile)]);
    }
    this.apis = [...this.#routes.keys()].sort((a, b) => b.base.length - a.base.length);
  }

  /** Runs the route that the request names, or throws a `Refusal`. */
  dispatch(api: A, request: Request, context: Context): Reply {
    const path = request.path.slice(api.base.length);
    const routes = (this.#routes.get(api) ?? []).filter(
      (route) => route.pattern.test(path) && (route.when?.(context) ?? true),
    );
    if (routes.length === 0)
      throw new Refusal(404, `No endpoint ${request.method} ${request.path}`);
    const route = routes.find(({ method }) => method === request.method);
    if (!route) throw new Refusal(405, `Method ${request.method} is not supported`);
    for (const name of request.query.keys()) {
      if (!route.query?.includes(name)) throw new Refusal(400, `Unknown parameter ${name}`);
    }
    const params = route.pattern.exec(path)?.groups;
    const param = (name: string) => {
      const value = params?.[name];
      if (value === undefined) throw new Error(`${route.on} has no {${name}}`);
      return decodeSegment(value);
    };
    return route.handle({ ...request, ...context, param });
  }
}

function compile<Context>(route: Route<Context>): CompiledRoute<Context> {
  const [method = '', path = ''] = route.on.split(' ');
  const source = path.replaceAll('.', '\\.').replace(/\{(\w+)\}/g, '(?<$1>[^/]+)');
  return { ...route, method, pattern: new RegExp(`^${source}$`) };
}

function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new Refusal(400, 'path is invalid');
  }
}

export const isUnder = (path: string, base: string) => path.startsWith(`${base}/`);

/** Gives what `answer` returns or, if it throws a `Refusal`, the API's error for that. */
export function answerAs<Context>(
  api: Api<Context>,
  request: Request,
  context: Context,
  answer: () => Reply,
): Reply {
  try {
    return answer();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const reply = api.error(error, request, context);
    return { ...reply, headers: { ...reply.headers, ...error.headers } };
  }
}

/** Throws the refusal that the faults call for, if any. */
export function failIfAsked({ status, retryAfter }: Faults): void {
  if (retryAfter !== undefined) {
    const refusal = new Refusal(429, `rate limit exceeded, retry after ${retryAfter}s`);
    refusal.headers['retry-after'] = String(retryAfter);
    throw refusal;
  }
  if (status !== undefined) throw new Refusal(status, STATUS_CODES[status] ?? 'Error');
}
