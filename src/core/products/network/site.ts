// What the tools that only the classic API can serve have in common.
import { titleOf } from '../../fleet/model.ts';
import type { ConsoleContext, SiteContext } from '../../tool/context.ts';
import { wayFor } from '../../tool/needs.ts';
import { onlyStep, type Plan, shownRequest, type Step } from '../../tool/plan.ts';
import { classicSitePath } from '../../unifi/api-router.ts';
import type { ApiRequest } from '../../unifi/api.ts';
import { choose } from '../../util/choose.ts';
import { UnifiError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';

export const needs = { classic: true };

export const onSite = { module: 'network', target: 'site' as const };

export const onConsole = { module: 'network', target: 'console' as const };

export const classicOnly = { needs };

/** Refuses, naming what is needed, where there is no way in. `what` reads as "blocking a client". */
export async function requireClassic(context: ConsoleContext, what: string): Promise<void> {
  await wayFor(needs, context, what);
}

export type SiteApi = Pick<SiteContext, 'api' | 'site'>;

export const siteRows = ({ api, site }: SiteApi, path: string) =>
  api.classic.rows({ path: classicSitePath(site) + path });

/** For the reads that take their parameters in a POST. */
export const querySite = ({ api, site }: SiteApi, path: string, body: JsonObject) =>
  api.classic.rows({ method: 'POST', path: classicSitePath(site) + path, body, effect: 'read' });

/** A step that sends one request. Its `data` is that request, and whatever else is given. */
export function sending<Data extends object>(
  summary: string,
  name: string,
  request: ApiRequest,
  data: Data,
): Step<Data & { request: ApiRequest }> {
  return { summary, target: { name }, request: shownRequest(request), data: { ...data, request } };
}

/** Applies a plan whose one step knows its request and its result. */
export async function send<Result>(
  plan: Plan<{ request: ApiRequest; result: Result }>,
  { api }: ConsoleContext,
): Promise<Result> {
  const { request, result } = onlyStep(plan).data;
  await api.classic.request(request);
  return result;
}

export const labelOf = (one: { name: string | null; macAddress: string | null }) =>
  one.name ?? one.macAddress ?? '(unnamed)';

/** A device or a client that can be commanded, which takes a MAC. */
export type Addressed<Row> = Row & { macAddress: string; label: string };

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The row that a person means. The classic API does not know the ids that the official lists show. */
export async function chooseAddressed<Row extends JsonObject>(
  context: SiteContext,
  kind: 'device' | 'client',
  rows: Row[],
  query: string,
): Promise<Addressed<Row>> {
  const { api, site } = context;
  const where = titleOf(context);
  const naming = { kind, where, names: ['name', 'hostname'], mac: 'macAddress', ip: 'ipAddress' };
  if (UUID.test(query) && (await api.capabilities()).integration) {
    const official = kind === 'device' ? await api.devices(site) : await api.clients(site);
    query =
      choose<JsonObject & { macAddress: string | null }>(official.data, query, naming).macAddress ??
      query;
  }
  const row = choose(rows, query, naming);
  const { macAddress, name } = row;
  if (typeof macAddress === 'string') {
    return { ...row, macAddress, label: typeof name === 'string' ? name : macAddress };
  }
  throw new UnifiError('unsupported', `${where} gives no MAC for the ${kind} "${query}".`, {
    hint: 'The controller takes commands only by MAC, so this one cannot be sent any.',
  });
}
