// Finds out what a console is and which of its APIs the saved credentials open.
import { UnifiError } from '../util/errors.ts';
import { MINUTE_MS } from '../util/time.ts';
import { type ApiRouter, classicSitePath } from './api-router.ts';
import type { Capabilities, Platform } from './api.ts';
import { object, text } from './decode/fields.ts';
import { badResponse, connectorUnsupported, starting } from './failures.ts';
import type { Link } from './link.ts';

export const FRESH_FOR_MS = 60 * MINUTE_MS;
/** A result that came from a transient failure is probed again much sooner. */
const DOUBTFUL_FOR_MS = 60_000;

/** The console answered with a refusal, so retrying would change nothing. */
function isRefusal({ code, status = 0 }: UnifiError): boolean {
  if (code === 'api_error') return status < 500;
  return ['auth', 'forbidden', 'not_found', 'bad_response', 'unsupported'].includes(code);
}

/** UniFi OS serves its own page for a path that no application claims, as it does at start-up. */
function isWebPage({ code, status }: UnifiError): boolean {
  return code === 'unavailable' && status === 200;
}

/** Returns the result, or the error if the controller caused it. The caller's abort is rethrown. */
export async function orError<T>(link: Link, attempt: Promise<T>): Promise<T | UnifiError> {
  try {
    return await attempt;
  } catch (error) {
    if (link.scope.signal.aborted || !(error instanceof UnifiError)) throw error;
    return error;
  }
}

export async function probe(router: ApiRouter): Promise<Capabilities> {
  const { link } = router;
  if (!link.apiKey() && !link.hasLogin) {
    throw new UnifiError('auth', `${link.title}: no API key or login is saved.`, {
      hint: `Save one with \`unifi controller update ${link.connection.name}\`.`,
    });
  }
  const known = link.hostId === null ? link.connection.platform : 'unifi-os';
  if (!link.apiKey()) return probeClassic(router, known ?? (await detect(link)) ?? 'unifi-os');

  // An API key nearly always means UniFi OS, and a successful reply there saves detecting the
  // platform.
  let platform = known ?? 'unifi-os';
  let version = await integrationVersion(router, platform);
  if (version instanceof UnifiError && !known) {
    const detected = await detect(link);
    const unprefixed =
      detected === 'unifi-os' ? version : await integrationVersion(router, 'self-hosted');
    if (detected === 'self-hosted' || !(unprefixed instanceof UnifiError)) {
      platform = 'self-hosted';
      version = unprefixed;
    }
  }
  if (version instanceof UnifiError) return probeWithoutIntegration(router, platform, version);

  const found = { platform, integration: true, networkVersion: version, probedAt: Date.now() };
  // Do not log in just to probe: every controller offers the classic API to a login.
  if (link.hasLogin) return { ...found, classic: true };
  const sites = router.classicRows(platform, { path: '/api/self/sites', optional: true });
  const outcome = await orError(link, sites);
  if (!(outcome instanceof UnifiError)) return { ...found, classic: true };
  const settled = isRefusal(outcome) || isWebPage(outcome);
  const probedAt = settled ? found.probedAt : found.probedAt - FRESH_FOR_MS + DOUBTFUL_FOR_MS;
  return { ...found, classic: false, probedAt };
}

/** Null where the front page is neither platform's, as behind some reverse proxies. */
async function detect(link: Link): Promise<Platform | null> {
  const call = { path: '/' };
  const answer = await link.send(call, { accept: 'text/html, */*' });
  if (answer.status >= 500) throw starting(answer, link.asked(call, 'key'));
  if (answer.status === 200) return 'unifi-os';
  return text(answer.headers.location)?.includes('/manage') ? 'self-hosted' : null;
}

/** The Network version, or the reason why the Integration API is closed. */
async function integrationVersion(router: ApiRouter, platform: Platform) {
  const { link } = router;
  const info = await orError(link, router.integration(platform, 'network', { path: '/v1/info' }));
  if (info instanceof UnifiError) {
    if (isRefusal(info) || isWebPage(info)) return info;
    throw info;
  }
  return (
    text(object(info.json).applicationVersion) ??
    badResponse(link.title, 'what answers is not the UniFi Network API')
  );
}

async function probeWithoutIntegration(router: ApiRouter, platform: Platform, closed: UnifiError) {
  const { link } = router;
  if (link.hasLogin) return probeClassic(router, platform);
  if (platform === 'self-hosted') {
    throw new UnifiError('auth', `${link.title}: this self-hosted controller refused the key.`, {
      hint: `Most take no API keys. Save a login with \`unifi controller update ${link.connection.name}\`.`,
      status: closed.status,
      cause: closed,
    });
  }
  if (closed.code !== 'not_found') throw closed;

  const classic = await orError(link, probeClassic(router, platform));
  if (!(classic instanceof UnifiError)) return classic;
  if (!isRefusal(classic)) throw classic;
  if (link.hostId !== null) throw connectorUnsupported(link.title);
  throw new UnifiError('unsupported', `${link.title}: no Network API answers to a key here.`, {
    hint: 'Check the address and port. Keys need Network 9 or later; an older one needs a login.',
    status: closed.status,
  });
}

async function probeClassic(router: ApiRouter, platform: Platform): Promise<Capabilities> {
  const [site] = await router.classicRows(platform, { path: '/api/self/sites' });
  const path = `${classicSitePath({ shortName: text(site?.name) ?? 'default' })}/stat/sysinfo`;
  const info = await orError(router.link, router.classicRows(platform, { path, optional: true }));
  const networkVersion = info instanceof UnifiError ? null : text(info[0]?.version);
  return { platform, integration: false, classic: true, networkVersion, probedAt: Date.now() };
}
