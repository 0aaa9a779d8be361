// Tests the connection to a controller one layer at a time, to find the first that fails.
import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { bareHost, formatFingerprint } from '../platform/http/address.ts';
import { inspect } from '../platform/http/certificate.ts';
import { connectFailure, openTcp, type RouteOptions, routeTo } from '../platform/http/route.ts';
import { openTrusted } from '../platform/http/trust.ts';
import { abortable } from '../platform/http/waiting.ts';
import { type ErrorCode, hasCode, UnifiError } from '../util/errors.ts';
import { compareVersions } from '../util/identifiers.ts';
import type { CallScope, Capabilities, Connection, ConsoleApi } from './api.ts';
import type { Clients } from './clients.ts';
import { object } from './decode/fields.ts';
import { badResponse } from './failures.ts';

const CHECKS = ['name_lookup', 'connection', 'certificate', 'credentials', 'api_version'] as const;

export interface DiagnosisFinding {
  check: (typeof CHECKS)[number] | 'access';
  status: 'ok' | 'warning' | 'failed' | 'skipped';
  detail: string;
  hint: string | null;
  code: ErrorCode | null;
}

export interface DiagnoseOptions extends RouteOptions {
  clients: Clients;
  scope: CallScope;
  /** Receives the probed capabilities, so that later commands need not probe again. */
  onProbed?: (capabilities: Capabilities) => void;
}

type Outcome = Omit<DiagnosisFinding, 'check'>;

const ok = (detail: string): Outcome => ({ status: 'ok', detail, hint: null, code: null });
const skipped = (detail: string): Outcome => ({ ...ok(detail), status: 'skipped' });
const warning = (detail: string, hint: string | null, code: ErrorCode | null = null): Outcome => ({
  status: 'warning',
  detail,
  hint,
  code,
});

/** One finding for each check, in order. Those after a failure are skipped. */
export async function diagnose(
  connection: Connection,
  options: DiagnoseOptions,
): Promise<DiagnosisFinding[]> {
  await options.clients.refresh(connection);
  const steps = {
    ...pathChecks(connection, options),
    ...(connection.type === 'cloud' ? cloudChecks : consoleChecks)(connection, options),
  };
  const findings: DiagnosisFinding[] = [];
  for (const check of CHECKS) {
    const blocked = findings.some(({ status }) => status === 'failed');
    const outcome = blocked
      ? skipped('An earlier check failed.')
      : await steps[check]().catch((error: unknown) => failed(error, options.scope));
    findings.push({ check, ...outcome });
  }
  // Access has a port of its own, so it may work where Network does not.
  if (connection.access) {
    const outcome = await checkAccess(connection, connection.access, options).catch(
      (error: unknown) => failed(error, options.scope),
    );
    findings.push({ check: 'access', ...outcome });
  }
  return findings;
}

async function checkAccess(
  connection: Connection,
  { url }: Connection,
  { clients, scope }: DiagnoseOptions,
): Promise<Outcome> {
  const ref = {
    hostId: null,
    title: connection.name,
    capabilities: null,
    onProbed: () => undefined,
  };
  const access = await clients.console(connection, ref, scope).access();
  const missing = await access.missingScopes();
  if (missing.length === 0) return ok(`Access accepts its token at ${url}.`);
  return warning(
    `Access accepts its token, which lacks these scopes: ${missing.join(', ')}.`,
    `Make a token that has them, and save it with \`unifi controller update ${connection.name}\`.`,
    'forbidden',
  );
}

function failed(error: unknown, { signal }: CallScope): Outcome {
  // A timeout is reported as a failure of the check in which it happened.
  if (!(error instanceof UnifiError) || (signal.aborted && error.code !== 'timeout')) throw error;
  return { status: 'failed', detail: error.message, hint: error.hint ?? null, code: error.code };
}

function pathChecks(connection: Connection, options: DiagnoseOptions) {
  const inspecting = { ...options, signal: options.scope.signal };
  return {
    async name_lookup() {
      const route = routeTo(connection, options);
      const host = route.proxy ? bareHost(route.proxy.hostname) : route.host;
      const whose = route.proxy ? " It is the proxy, which looks up the controller's name." : '';
      if (isIP(host)) return ok(`${host} is an address and needs no lookup.${whose}`);
      const found = lookup(host).catch((error: unknown) => {
        throw connectFailure(error, route, connection.name);
      });
      return ok(`${host} is ${(await abortable(found, inspecting.signal)).address}.${whose}`);
    },
    async connection() {
      (await inspect(connection, inspecting, openTcp)).destroy();
      return ok(`Connected to ${routeTo(connection, options).description}.`);
    },
    async certificate() {
      if (!routeTo(connection, options).secure) return skipped('Plain HTTP has no certificate.');
      const socket = await inspect(connection, inspecting, (route, signal) =>
        openTrusted(connection, route, signal),
      );
      socket.destroy();
      const { fingerprint, insecure, ca, name } = connection;
      if (fingerprint) return ok(`It is the pinned one, ${formatFingerprint(fingerprint)}.`);
      if (!insecure)
        return ok(`${ca ? 'The CA file vouches' : "The system's roots vouch"} for it.`);
      return warning(
        'Verification is off, so anyone on the path could read the credentials.',
        `Pin the certificate with \`unifi controller trust ${name}\`.`,
      );
    },
  };
}

function cloudChecks(connection: Connection, { clients, scope }: DiagnoseOptions) {
  let reply: unknown;
  return {
    async credentials() {
      const cloud = clients.cloud(connection, scope);
      try {
        reply = await cloud.request({ path: '/v1/hosts', query: { pageSize: 1 } });
        return ok('The API key is accepted.');
      } catch (error) {
        if (!hasCode(error, 'forbidden')) throw error;
        const hint = 'That is expected of a key made for Mobility or Carrier alone.';
        return warning(error.message, hint, error.code);
      }
    },
    api_version() {
      if (reply === undefined) return Promise.resolve(skipped('The key cannot ask Site Manager.'));
      if ('data' in object(reply)) return Promise.resolve(ok('Site Manager API v1.'));
      return Promise.reject(badResponse(connection.name, 'what answers is not Site Manager'));
    },
  };
}

function consoleChecks(connection: Connection, { clients, scope, onProbed }: DiagnoseOptions) {
  const ref = {
    hostId: null,
    title: connection.name,
    capabilities: null,
    onProbed: onProbed ?? (() => undefined),
  };
  const api = clients.console(connection, ref, scope);
  let noApi: UnifiError | undefined;
  return {
    async credentials() {
      try {
        return await checkCredentials(api, connection);
      } catch (error) {
        if (!hasCode(error, 'unsupported', 'bad_response', 'unavailable', 'not_found')) throw error;
        noApi = error;
        return skipped('The credentials could not be tested, since no API answered.');
      }
    },
    async api_version() {
      if (noApi) throw noApi;
      return checkVersion(api, connection);
    },
  };
}

async function checkCredentials(api: ConsoleApi, connection: Connection): Promise<Outcome> {
  const { apiKey, username } = connection.credential();
  const { integration } = await api.capabilities();
  if (!apiKey || !username) return ok(`The ${apiKey ? 'API key' : 'login'} is accepted.`);
  if (!integration) {
    return warning(
      'The login is accepted, but no API accepts the API key.',
      `Keys need Network 9 or later. Replace it with \`unifi controller update ${connection.name}\`.`,
    );
  }
  await api.classic.rows({ path: '/api/self/sites' });
  return ok('The API key and the login are accepted.');
}

async function checkVersion(api: ConsoleApi, { name }: Connection): Promise<Outcome> {
  const { platform, integration, classic, networkVersion } = await api.capabilities();
  const apis = [integration && 'the Integration API', classic && 'the classic API'].filter(Boolean);
  const where = platform === 'unifi-os' ? 'on UniFi OS' : 'self-hosted';
  const detail = `Network ${networkVersion ?? 'of unknown version'}, ${where}, by ${apis.join(' and ')}.`;
  if (!classic) {
    const hint = `WAN state, upgrades and backups need a login too: \`unifi controller update ${name}\`.`;
    return warning(detail, hint);
  }
  if (integration && networkVersion && compareVersions(networkVersion, '10') < 0) {
    return { ...ok(detail), hint: 'Network 10 adds Wi-Fi, networks and the firewall to the API.' };
  }
  return ok(detail);
}
