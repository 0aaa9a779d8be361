// The base path of each API on each platform, and which credential it accepts.
import { isObject, type JsonObject } from '../util/values.ts';
import type { ApiRequest, Application, Platform } from './api.ts';
import type { HttpAnswer } from './failures.ts';
import { badResponse } from './failures.ts';
import type { Link, LinkCall } from './link.ts';
import { readableRows } from './rows.ts';
import type { Session } from './session.ts';

export class ApiRouter {
  readonly link: Link;
  readonly #session: Session;

  constructor(link: Link, session: Session) {
    this.link = link;
    this.#session = session;
  }

  integration(platform: Platform, application: Application, call: LinkCall): Promise<HttpAnswer> {
    const base = `${this.#prefix(platform, application)}/integration`;
    return this.link.sendWithKey({ base, ...call });
  }

  /**
   * Any path of an application. A login has more access than a key, except to the Integration API.
   */
  raw(platform: Platform, application: Application, call: LinkCall): Promise<HttpAnswer> {
    const { link } = this;
    const based = { base: this.#prefix(platform, application), ...call };
    const byKey = !link.hasLogin || (call.path.startsWith('/integration/') && link.apiKey());
    return byKey ? link.sendWithKey(based) : this.#session.send(link, platform, based);
  }

  async classicRows(platform: Platform, call: LinkCall): Promise<JsonObject[]> {
    return (await this.classicList(platform, call)).filter(isObject);
  }

  /** With any stray rows that are not objects. */
  async classicList(platform: Platform, call: LinkCall): Promise<unknown[]> {
    const { json } = await this.raw(platform, 'network', call);
    // v2 paths have no envelope.
    const rows = isObject(json) ? json.data : json;
    if (Array.isArray(rows)) return readableRows(rows as unknown[], this.link.title, call.path);
    throw badResponse(this.link.title, `the reply to ${call.path} is not a list`);
  }

  #prefix(platform: Platform, application: Application): string {
    const { hostId } = this.link;
    if (hostId === null) return platform === 'unifi-os' ? `/proxy/${application}` : '';
    const id = encodeURIComponent(hostId).replaceAll('%3A', ':');
    return `/v1/connector/consoles/${id}/proxy/${application}`;
  }
}

/** `/api/s/{name}`, below which a site's classic paths are. */
export function classicSitePath({ shortName }: { shortName: string }): string {
  return `/api/s/${encodeURIComponent(shortName)}`;
}

export function classicV2Path({ shortName }: { shortName: string }): string {
  return `/v2/api/site/${encodeURIComponent(shortName)}`;
}

/** A command to one of a site's managers, such as `restart` to `devmgr`. */
export function classicCommand(
  site: { shortName: string },
  manager: string,
  cmd: string,
  fields: JsonObject = {},
): ApiRequest {
  const path = `${classicSitePath(site)}/cmd/${manager}`;
  return { method: 'POST', path, body: { cmd, ...fields } };
}
