// One console for the length of one call. It picks the API; no tool has to.
import type { SharedWork } from '../platform/http/waiting.ts';
import { hasCode, UnifiError } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import { ApiRouter, classicSitePath } from './api-router.ts';
import type {
  AccessApi,
  Application,
  Capabilities,
  ClassicApi,
  ConsoleApi,
  ConsoleRef,
  IntegrationApi,
  JsonApi,
  Platform,
  Window,
} from './api.ts';
import { classicClient, classicDevice, classicSite } from './decode/classic.ts';
import { number, object } from './decode/fields.ts';
import { integrationClient, integrationDevice, integrationSite } from './decode/integration.ts';
import { applicationAbsent, badResponse } from './failures.ts';
import { jsonApi, type Link, type Sender } from './link.ts';
import { readBoot, readConsoleMac } from './machine.ts';
import type { SiteIdentity } from './model.ts';
import { allByOffset } from './offset-paging.ts';
import { windowOf } from './paging.ts';
import { FRESH_FOR_MS, probe } from './probe.ts';
import { readableRows } from './rows.ts';
import type { Session } from './session.ts';
import { lacksShortName, withShortNames } from './short-names.ts';
import { readStations } from './stations.ts';
import { readStatus } from './status.ts';

const PAGE_SIZE = 200;

/** What calls to one console share. */
export interface ConsoleState {
  session: Session;
  probing: SharedWork<Capabilities>;
  capabilities: Capabilities | null;
}

function fresh(capabilities: Capabilities | null): Capabilities | undefined {
  return capabilities && Date.now() - capabilities.probedAt < FRESH_FOR_MS
    ? capabilities
    : undefined;
}

export class ConsoleClient implements ConsoleApi {
  readonly #link: Link;
  readonly #router: ApiRouter;
  readonly #ref: ConsoleRef;
  readonly #state: ConsoleState;
  #capabilities: Capabilities | undefined;
  #sites: SiteIdentity[] | undefined;

  constructor(link: Link, ref: ConsoleRef, state: ConsoleState) {
    this.#link = link;
    this.#router = new ApiRouter(link, state.session);
    this.#ref = ref;
    this.#state = state;
    this.#capabilities = fresh(ref.capabilities);
  }

  async capabilities(): Promise<Capabilities> {
    const found = await this.#probed();
    return this.#link.scope.inspector?.classicOnly ? { ...found, integration: false } : found;
  }

  async probe(): Promise<Capabilities> {
    this.#capabilities = undefined;
    return this.#remember((this.#state.capabilities = await probe(this.#router)));
  }

  async #probed(): Promise<Capabilities> {
    if (this.#capabilities) return this.#capabilities;
    const state = this.#state;
    const found =
      fresh(state.capabilities) ??
      (await state.probing.run(this.#link.scope.signal, () => probe(this.#router)));
    state.capabilities = found;
    return this.#remember(found);
  }

  consoleMac() {
    return readConsoleMac(this.#router);
  }

  async boot(site: SiteIdentity) {
    return readBoot(this.#router, await this.#classicPlatform(), site);
  }

  async sites(): Promise<SiteIdentity[]> {
    const { integration, classic } = await this.#probed();
    const classicRows = () => this.classic.rows({ path: '/api/self/sites' });
    const listed = integration
      ? (await this.integration().list('/v1/sites')).data.map(integrationSite)
      : (await classicRows()).map(classicSite);
    const sites = listed.filter((site) => site !== null);
    const needsNames = classic && sites.some(lacksShortName);
    return (this.#sites = needsNames ? withShortNames(sites, await classicRows()) : sites);
  }

  devices(site: SiteIdentity, window: Window = {}) {
    return this.#list(
      site,
      window,
      ['/devices', integrationDevice],
      [() => this.classic.rows({ path: `${classicSitePath(site)}/stat/device` }), classicDevice],
    );
  }

  clients(site: SiteIdentity, window: Window = {}) {
    return this.#list(
      site,
      window,
      ['/clients', integrationClient],
      [() => readStations(this.classic, site), classicClient],
    );
  }

  async status(...[wanted, recall]: Parameters<ConsoleApi['status']>) {
    const capabilities = await this.capabilities();
    return readStatus({ api: this, router: this.#router, capabilities }, wanted, recall);
  }

  integration(application: Application = 'network'): IntegrationApi {
    const direct: Sender = async (call) =>
      this.#router.integration(await this.#integrationPlatform(application), application, call);
    const send = application === 'protect' ? this.#noticingAbsence(direct) : direct;
    const { request, download } = jsonApi(send);
    const { title, settings } = this.#link;
    return {
      request,
      download,
      async subscribe(path) {
        const { stream } = await send({ path, upgrade: true });
        if (stream) return stream;
        throw badResponse(title, `${path} did not open a WebSocket`);
      },
      list: (path, window = {}, query = {}) =>
        allByOffset({ title, settings, pageSize: PAGE_SIZE }, window, async (offset, limit) => {
          const answer = await send({ path, query: { ...query, offset, limit } });
          const page = object(answer.json);
          return {
            rows: readableRows(page.data, title, path),
            total: number(page.totalCount),
            offset: number(page.offset),
            bytes: answer.text.length,
          };
        }),
    };
  }

  async sitePath(site: SiteIdentity): Promise<string> {
    await this.#integrationPlatform('network');
    if (site.uuid) return `/v1/sites/${encodeURIComponent(site.uuid)}`;
    const sites = this.#sites ?? (await this.sites());
    const match = sites.find(({ shortName }) => shortName === site.shortName);
    if (match?.uuid) return this.sitePath(match);
    const choices = sites.slice(0, 20).map(({ name, shortName }) => `${name} (${shortName})`);
    throw new UnifiError('not_found', `${this.#link.title}: there is no site "${site.name}".`, {
      hint: `Its sites ${sites.length > 20 ? 'include' : 'are'}: ${choices.join(', ') || 'none'}.`,
    });
  }

  get classic(): ClassicApi {
    const { request, download } = jsonApi(async (call) =>
      this.#router.raw(await this.#classicPlatform(), 'network', call),
    );
    return {
      request,
      download,
      rows: async (call) => this.#router.classicRows(await this.#classicPlatform(), call),
    };
  }

  async access(): Promise<AccessApi> {
    const { connection, title } = this.#link;
    if (connection.access) {
      const { AccessClient } = await import('./access.ts');
      return new AccessClient(this.#link.through(connection.access));
    }
    const hint = `If it runs Access, save a token with \`unifi controller update ${connection.name} --access-token-file FILE\`.`;
    throw applicationAbsent('access', `${title}: no Access token is saved.`, hint);
  }

  raw(application: Application): JsonApi {
    return jsonApi(async (call) =>
      this.#router.raw(await this.#platformOf(application), application, call),
    );
  }

  /**
   * A 404 means that either the object or Protect itself is missing. Only in the second case does
   * the version request fail too.
   */
  #noticingAbsence(send: Sender): Sender {
    const isMissing = (error: unknown) => hasCode(error, 'not_found');
    const hasNoVersion = () => send({ path: '/v1/meta/info' }).then(() => false, isMissing);
    return (call) =>
      send(call).catch(async (error: unknown) => {
        if (!isMissing(error) || !(await hasNoVersion())) throw error;
        throw applicationAbsent('protect', `${this.#link.title}: Protect's API is not there.`);
      });
  }

  #remember(capabilities: Capabilities): Capabilities {
    if (!this.#capabilities) this.#ref.onProbed(capabilities);
    return (this.#capabilities = capabilities);
  }

  async #list<Row>(
    site: SiteIdentity,
    window: Window,
    [path, decode]: [string, (row: JsonObject) => Row],
    [readClassic, translate]: [() => Promise<JsonObject[]>, (row: JsonObject) => Row],
  ) {
    if ((await this.capabilities()).integration) {
      const page = await this.integration().list((await this.sitePath(site)) + path, window);
      return { ...page, data: page.data.map(decode) };
    }
    return windowOf((await readClassic()).map(translate), window);
  }

  /** Only Network is probed: a recorder has Protect without it. */
  async #platformOf(application: Application): Promise<Platform> {
    const { hostId, connection } = this.#link;
    if (hostId !== null) return 'unifi-os';
    if (application === 'network') return (await this.capabilities()).platform;
    const known = this.#capabilities ?? this.#ref.capabilities;
    const platform = connection.platform ?? known?.platform ?? 'unifi-os';
    if (platform === 'unifi-os') return platform;
    const problem = `a self-hosted controller has no ${application} application`;
    throw applicationAbsent(application, `${this.#link.title}: ${problem}.`);
  }

  async #integrationPlatform(application: Application): Promise<Platform> {
    const { hostId, connection } = this.#link;
    const update = `\`unifi controller update ${connection.name}\``;
    if (!this.#link.apiKey()) {
      if (application !== 'network') {
        // A self-hosted controller must not be told to get a key, which would not help.
        await this.capabilities().catch(() => undefined);
        await this.#platformOf(application);
      }
      throw this.#unsupported(
        'this needs the Integration API, and so an API key',
        `Create a key on a UniFi OS console (Network 9 or later), and save it with ${update}.`,
      );
    }
    if (application !== 'network') return this.#platformOf(application);
    const { integration, platform } = await this.#probed();
    if (integration) return platform;
    const check =
      hostId === null ? ` If it is, the key was refused: replace it with ${update}.` : '';
    throw this.#unsupported(
      'this needs the Integration API, which does not answer here',
      `The console must be on Network 9 or later.${check}`,
    );
  }

  async #classicPlatform(): Promise<Platform> {
    const { classic, platform } = await this.capabilities();
    if (classic) return platform;
    const { hostId, connection } = this.#link;
    throw this.#unsupported(
      'this needs the classic API, which does not answer to the API key',
      hostId === null
        ? `Save a local admin's login as well, with \`unifi controller update ${connection.name}\`.`
        : "Add the console as a local controller, with a local admin's login.",
    );
  }

  #unsupported(problem: string, hint: string): UnifiError {
    return new UnifiError('unsupported', `${this.#link.title}: ${problem}.`, { hint });
  }
}
