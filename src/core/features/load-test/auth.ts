// The headers that authenticate a run.
import { connectionOf } from '../../fleet/connect.ts';
import { StoredLogins } from '../../fleet/logins.ts';
import { type Controller, LOCAL_CONSOLE } from '../../fleet/model.ts';
import { exchange, type Reply } from '../../platform/http/exchange.ts';
import { Pool } from '../../platform/http/pool.ts';
import { routeTo } from '../../platform/http/route.ts';
import { REQUEST_TIMEOUT } from '../../platform/settings/http.ts';
import { MAX_REPLY_BYTES } from '../../platform/settings/limits.ts';
import { storeService } from '../../platform/store/service.ts';
import { vaultService } from '../../platform/store/vault.ts';
import type { Context } from '../../tool/context.ts';
import type { Login } from '../../unifi/api.ts';
import { absorb } from '../../unifi/session.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { valueAt } from '../../util/fields.ts';
import { withoutLineEnds } from '../../util/values.ts';
import type { HostRule } from './hosts.ts';
import type { WrkInput } from './input.ts';
import { loginLifetime } from './lifetime.ts';
import { checkHeaders, type HeaderMap, jsonIn, wirePath } from './request.ts';
import { endpointOf, type LoadTarget, reach } from './target.ts';

/** The headers for a request to a path. */
export type Credentials = (path: string) => HeaderMap;

export interface LoginSession {
  headers: HeaderMap;
  /** In seconds, if the reply says. */
  lifetime: number | undefined;
}

const USUAL_TOKEN_FIELDS = ['access_token', 'accessToken', 'token'];

export function describeAuthentication(input: WrkInput): string {
  if (input.controller !== undefined) return "the controller's saved credentials";
  if (input.login_url !== undefined) return 'a login';
  if (input.bearer !== undefined) return 'a bearer token';
  if (input.basic_user !== undefined) return `basic, as ${input.basic_user}`;
  return input.api_key === undefined ? 'none' : 'an API key';
}

/** The credentials that need no request to obtain. */
export function givenCredentials(input: WrkInput): HeaderMap {
  const { bearer, basic_user, basic_password = '', api_key, api_key_header = 'X-API-Key' } = input;
  const basic = basic_user && Buffer.from(`${basic_user}:${basic_password}`).toString('base64');
  return checkHeaders({
    ...(bearer && { Authorization: `Bearer ${headerSecret(bearer).replace(/^bearer\s+/i, '')}` }),
    ...(basic && { Authorization: `Basic ${basic}` }),
    ...(api_key && { [api_key_header]: headerSecret(api_key) }),
  });
}

function headerSecret(given: string): string {
  const secret = withoutLineEnds(given);
  if (secret === secret.trim()) return secret;
  throw invalid(
    'The key or token has spaces around it, which a header cannot carry.',
    'Remove them.',
  );
}

/** As for any other request to it: the key opens the Integration API, and a login the rest. */
export async function controllerCredentials(
  controller: Controller,
  paths: string[],
  context: Context,
): Promise<Credentials> {
  const { apiKey, username, password } = controller.secrets();
  const hasLogin = Boolean(username && password);
  const keyFor = (path: string) =>
    !hasLogin || path.includes('/integration/') ? apiKey : undefined;
  const needsLogin = hasLogin && !paths.every(keyFor);
  const session = needsLogin ? sessionHeaders(await currentLogin(controller, context)) : {};
  return (path) => {
    const key = keyFor(path);
    return key ? { 'X-API-Key': key } : session;
  };
}

/** The shared login, since one more for each run would soon lock the account. */
async function currentLogin(controller: Controller, context: Context): Promise<Login> {
  const { runtime } = context;
  const console = controller.consoles.get(LOCAL_CONSOLE);
  if (!console) throw new Error('A local controller is its own console.');
  // Any request renews a login that has lapsed.
  const api = await (await context.fleet()).api(console);
  await api.classic.rows({ path: '/api/self/sites' });

  const store = await runtime.use(storeService);
  await store.flush();
  const logins = new StoredLogins(store, await runtime.use(vaultService));
  const login = await logins.load(connectionOf(controller));
  if (login) return login;
  throw new UnifiError('store_error', `${controller.name}: its login could not be kept.`, {
    hint: 'Check that the controller is registered and the store can be written: `unifi doctor`.',
  });
}

function sessionHeaders({ cookies, csrfToken }: Login): HeaderMap {
  const cookie = Object.entries(cookies).map(([name, value]) => `${name}=${value}`);
  return {
    ...(cookie.length > 0 && { Cookie: cookie.join('; ') }),
    ...(csrfToken && { 'X-CSRF-Token': csrfToken }),
  };
}

/** Logs in once, following no redirect. No message quotes the reply, which may hold the token. */
export async function logIn(
  login: LoadTarget,
  { login_body = '', login_token_field }: WrkInput,
  rule: HostRule,
  context: Context,
): Promise<LoginSession> {
  const reply = await post(login, login_body, rule, context);
  if (reply.status >= 400) {
    throw new UnifiError('auth', `The login was answered with HTTP ${reply.status}.`, {
      hint: 'Check its URL and body. No load was sent.',
      status: reply.status,
    });
  }
  const json = jsonIn(reply.text);
  const field = (login_token_field ? [login_token_field] : USUAL_TOKEN_FIELDS).find((path) => {
    const value = valueAt(json, path);
    return typeof value === 'string' && value !== '';
  });
  const headers = sessionHeaders(absorb({ cookies: {}, csrfToken: null }, reply));
  if (field) headers.Authorization = `Bearer ${String(valueAt(json, field))}`;
  if (field ?? (headers.Cookie && !login_token_field)) {
    return { headers: checkHeaders(headers), lifetime: loginLifetime(reply, field) };
  }
  const missing = login_token_field ? `text at ${login_token_field}` : 'token or cookie';
  throw new UnifiError('auth', `The login's reply has no ${missing}.`, {
    hint: 'Name the field that holds the token, such as data.jwt. No load was sent.',
  });
}

async function post(
  to: LoadTarget,
  body: string,
  rule: HostRule,
  context: Context,
): Promise<Reply> {
  const { settings, signal } = context;
  const place = await reach(to, true, rule, context);
  const endpoint = endpointOf(to, true);
  const pool = new Pool(endpoint, routeTo(endpoint, { settings, addressOverride: () => place }), 1);
  const type = /^\s*[{[]/.test(body) ? 'application/json' : 'application/x-www-form-urlencoded';
  const headers = { accept: 'application/json', 'content-type': type };
  try {
    return await exchange(
      pool,
      { method: 'POST', path: wirePath(to.path), headers, body },
      {
        title: 'The login',
        signal,
        timeoutSeconds: settings.get(REQUEST_TIMEOUT),
        maxBytes: settings.get(MAX_REPLY_BYTES),
      },
    );
  } finally {
    pool.retire();
  }
}
