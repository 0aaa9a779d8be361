import { randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { found, integerParameter, json, Refusal, type Reply } from '../../server/messages.ts';
import type { Call } from '../../server/router.ts';
import { atLeast } from '../../state/facts.ts';
import type { Site } from '../../state/types.ts';
import type { ConsoleApi, ConsoleContext } from '../context.ts';
import { parseFilter } from './filter.ts';
import { hidingIds } from './missing-ids.ts';
import { serveAsRelease } from './releases/serve.ts';
import { whileNetworksSettle } from './settling.ts';

type NetworkCall = Call & ConsoleContext;

const since =
  (version: string) =>
  ({ console }: ConsoleContext) =>
    atLeast(console.networkVersion, version);

const BASE = '/integration';

export const isNetwork10 = since('10');

/** The Network Integration API. Which of its routes a version has is in `releases/`. */
export const network: ConsoleApi = {
  application: 'network',
  base: BASE,
  access: 'official',
  when: since('9'),
  around(request, context, dispatch) {
    const { networkVersion } = context.console;
    const serve = () =>
      serveAsRelease(networkVersion, request.path.slice(BASE.length), request, dispatch);
    return hidingIds(whileNetworksSettle(request, context, serve), context.faults.missingIds);
  },
  error: ({ status, code, message }, request, context) => {
    const name = STATUS_CODES[status] ?? 'Error';
    const body = {
      statusCode: status,
      statusName: name.toUpperCase().replaceAll(' ', '_'),
      ...(isNetwork10(context) && {
        code: code ?? `api.request.${name.toLowerCase().replaceAll(' ', '-')}`,
      }),
      message,
      timestamp: new Date().toISOString(),
      requestPath: request.path,
      requestId: randomUUID(),
    };
    return json(body, status);
  },
};

export const PAGED = ['offset', 'limit'];
export const FILTERED = [...PAGED, 'filter'];

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The thing that a UUID in the route's path names. */
export function byId<T extends { id: string }>(call: Call, parameter: string, things: T[]): T {
  const wanted = call.param(parameter).toLowerCase();
  if (!UUID.test(wanted)) throw new Refusal(400, `'${wanted}' is not a valid '${parameter}' value`);
  return found(
    things.find(({ id }) => id === wanted),
    `${parameter} ${wanted}`,
  );
}

export const networkSite = (call: NetworkCall): Site => byId(call, 'siteId', call.console.sites);

/** One page of a list. Unless there is a filter, only that page's rows are rendered. */
export function page<T>(
  { query, faults }: NetworkCall,
  things: T[],
  view: (thing: T) => object,
  { filterable = [] as readonly string[], fallback = 25, most = 200 } = {},
): Reply {
  const asked = integerParameter(query, 'offset', { fallback: 0 });
  const offset = faults.repeatCursor ? 0 : asked;
  const limit = integerParameter(query, 'limit', { fallback, most });
  const filter = query.get('filter');
  const test = filter === null ? undefined : parseFilter(filter, filterable);
  const selected = test ? things.filter((thing) => test(view(thing))) : things;
  const data = selected.slice(offset, offset + limit).map(view);
  return json({ offset, limit, count: data.length, totalCount: selected.length, data });
}
