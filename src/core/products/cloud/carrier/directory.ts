// Carrier's subscribers, plans and hosts, found by what people call them.
import { looksLikeHostId } from '../../../fleet/names.ts';
import { objectName } from '../../../resources/resource.ts';
import type { AccountContext } from '../../../tool/context.ts';
import type { Query } from '../../../unifi/api.ts';
import { object, text } from '../../../unifi/decode/fields.ts';
import { apiPath } from '../../../unifi/envelope.ts';
import { badResponse } from '../../../unifi/failures.ts';
import type { Host } from '../../../unifi/model.ts';
import { allByCursor } from '../../../unifi/paging.ts';
import { choose } from '../../../util/choose.ts';
import { invalid, orElse } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { getRecord, getRows, idOf, ifReadable, isUuid } from '../account.ts';
import { chooseHost } from '../site-manager/hosts.tools.ts';
import { type Details, plainFields } from './fields.ts';

export const SUBSCRIBERS = '/v1/carrier/subscribers';
export const PLANS = '/v1/carrier/service-plans';
export const PAGE_SIZE = 500;

export const subscriberPath = (id: string) => SUBSCRIBERS + apiPath`/${id}`;

/** "00042 (Ada Okafor)". */
export function titleOf({ subscriberNumber, name, id }: JsonObject): string {
  const number = text(subscriberNumber) ?? String(id);
  return text(name) ? `${number} (${String(name)})` : number;
}

/** One call's view of an ISP. Plans and hosts are listed at most once, and only if needed. */
export class Directory {
  readonly #context: AccountContext;
  #plans: Promise<JsonObject[]> | undefined;
  #hosts: Promise<Host[]> | undefined;
  readonly #names = new Map<string, Promise<Map<unknown, unknown>>>();

  constructor(context: AccountContext) {
    this.#context = context;
  }

  plans(): Promise<JsonObject[]> {
    return (this.#plans ??= getRows(this.#context, PLANS));
  }

  #listHosts(): Promise<Host[]> {
    return (this.#hosts ??= this.#context.cloud.hosts());
  }

  /** Newest first unless sorted. It stops asking once it has `most`. */
  subscribers(query: Query = {}, most = Infinity): Promise<JsonObject[]> {
    const { cloud, controller, settings } = this.#context;
    let left = most;
    return allByCursor({ title: controller.name, settings }, async (cursor) => {
      const page = { ...query, limit: Math.min(PAGE_SIZE, left), cursor };
      const { data, meta } = object(await cloud.request({ path: SUBSCRIBERS, query: page }));
      const { hasMore, nextCursor } = object(meta);
      const next = hasMore === false ? null : text(nextCursor);
      if (hasMore === true && !next) {
        throw badResponse(controller.name, 'the listing has more pages but no cursor to them');
      }
      left -= Array.isArray(data) ? data.length : 0;
      return { rows: data, next: left > 0 ? next : null };
    });
  }

  async subscriber(query: string): Promise<JsonObject> {
    if (isUuid(query)) return getRecord(this.#context, subscriberPath(query));
    const names = ['subscriberNumber', 'name', 'email'];
    return choose(await this.subscribers(), query, { kind: 'subscriber', names });
  }

  planId(query: string): Promise<string> {
    return idOf(query, () => this.plans(), { kind: 'service plan' });
  }

  /** The vendor's fields for what was typed. `current` may keep an archived plan that it is on. */
  async fieldsOf(details: Details, current?: JsonObject): Promise<JsonObject> {
    const { plan_id: plan, host_id: host } = details;
    return {
      ...plainFields(details),
      ...(plan && { planId: await this.#assignablePlan(plan, current) }),
      ...(host && { hostId: await this.#hostId(host) }),
    };
  }

  /** The name of a `planId` or `hostId`; null where there is none, or the key may not see it. */
  async nameOf(field: 'planId' | 'hostId', id: unknown): Promise<string | null> {
    if (!text(id)) return null;
    if (!this.#names.has(field)) this.#names.set(field, this.#index(field));
    return text((await this.#names.get(field))?.get(id));
  }

  async #index(field: 'planId' | 'hostId') {
    const listing: Promise<{ id?: unknown; name?: unknown }[]> =
      field === 'planId' ? this.plans() : this.#listHosts();
    return new Map((await orElse(listing, [])).map(({ id, name }) => [id, name]));
  }

  async #assignablePlan(query: string, current: JsonObject | undefined): Promise<string> {
    const plans = await orElse(this.plans(), []);
    const active = plans.filter(({ status }) => status !== 'archived');
    // If an archived plan and a current one share a name, the name means the current one.
    const namesakes = plans.filter(({ name }) => name === query);
    const meant =
      namesakes.find(({ id }) => id === current?.planId) ??
      (namesakes.length > 1 && active.some(({ name }) => name === query)
        ? choose(active, query, { kind: 'service plan' })
        : undefined);
    const id = text(meant?.id) ?? (await this.planId(query));
    const plan = plans.find((one) => one.id === id);
    if (plan?.status !== 'archived' || id === current?.planId) return id;
    const choices = active.map(objectName).join(', ') || 'none';
    throw invalid(`The plan "${objectName(plan)}" is archived.`, `Active plans: ${choices}.`);
  }

  /** An ISP's key may be unable to list hosts, and then the vendor is left to judge the id. */
  async #hostId(query: string): Promise<string> {
    if (looksLikeHostId(query)) return query;
    const mayBeId = /^[\w:.-]{1,128}$/.test(query);
    const hosts = await (mayBeId ? ifReadable(this.#listHosts()) : this.#listHosts());
    return hosts ? chooseHost(hosts, query) : query;
  }
}
