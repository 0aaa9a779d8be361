// Everything about a run that can be settled, and refused, without sending anything.
import { isLoopback } from '../../platform/http/address.ts';
import type { Context } from '../../tool/context.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { redact, scrub } from '../../util/redact.ts';
import { describeAuthentication, givenCredentials } from './auth.ts';
import { type Baseline, readBaseline } from './gates.ts';
import { type HostRule, placeOf, splitUrl } from './hosts.ts';
import type { WrkInput } from './input.ts';
import { jwtLifetime } from './lifetime.ts';
import { flowLoadOf, type Load, loadOf } from './load.ts';
import { type HeaderMap, headerOf, wirePath } from './request.ts';
import { givenSecrets, mayHoldCredential } from './secrets.ts';
import {
  checkDemoReaches,
  type LoadTarget,
  loginTargetOf,
  openHostRule,
  targetOf,
} from './target.ts';
import { isFlow, type WeightedRequest, type Workload, workloadOf } from './workload.ts';

export interface LoadTest extends Workload {
  /** Without the secrets that were given. */
  url: string;
  secrets: string[];
  target: LoadTarget;
  login: LoadTarget | undefined;
  rule: HostRule;
  load: Load;
  credentials: HeaderMap;
  carriesSecrets: boolean;
  baseline: Baseline | undefined;
  warnings: string[];
}

export async function prepareRun(input: WrkInput, context: Context): Promise<LoadTest> {
  const requested = loadOf(input, context.settings);
  const rule = await openHostRule(context);
  const target = targetOf(input, await context.fleet(), rule);
  const login = input.login_url ? loginTargetOf(input.login_url, target, rule) : undefined;
  if (login) wirePath(login.path);
  for (const { origin } of login ? [target, login] : [target]) checkDemoReaches(origin, context);
  const workload = await workloadOf(input, target.path, context.settings);
  const load = isFlow(workload.routes) ? flowLoadOf(input, context.settings) : requested;
  const credentials = givenCredentials(input);
  for (const host of hostHeaders(workload.routes, credentials)) {
    checkHostHeader(host, input, target, rule);
  }

  const carriesSecrets =
    describeAuthentication(input) !== 'none' || workload.routes.some(mayHoldCredential);
  if (carriesSecrets && !input.allow_exposed_credentials) requireLoopback(target, context);

  const secrets = givenSecrets(input, workload.routes);
  const run = {
    ...workload,
    url: target.origin + scrub(target.path, secrets),
    secrets,
    target,
    login,
    rule,
    load,
    credentials,
    carriesSecrets,
    baseline: input.baseline && readBaseline(input.baseline),
  };
  return { ...run, warnings: warningsOf(run, input) };
}

/** The check before a run does not cover wrk's own connections, which accept any certificate. */
function requireLoopback({ origin }: LoadTarget, { runtime }: Context): void {
  const { host } = placeOf(origin);
  // The demo's controllers have names, but listen on loopback.
  if (isLoopback(host) || isLoopback(runtime.addressOverride?.(host).host ?? host)) return;
  const cause = origin.startsWith('https:') ? 'wrk checks no certificate' : 'HTTP is not encrypted';
  throw new UnifiError(
    'forbidden',
    `The requests may hold credentials, and someone on the path to ${origin} could read them, since ${cause}.`,
    {
      hint: 'If you trust the network, or the headers and fields hold no secret, add --allow-exposed-credentials. Prefer a key made for the test.',
    },
  );
}

function hostHeaders(routes: WeightedRequest[], credentials: HeaderMap): Set<string> {
  const maps = routes.flatMap(({ variants }) => variants.map(({ headers }) => headers));
  return new Set([...maps, credentials].flatMap((headers) => headerOf(headers, 'host') ?? []));
}

/** A proxy at an allowed address would pass the load, and the credentials, on to that host. */
function checkHostHeader(
  host: string,
  input: WrkInput,
  { origin }: LoadTarget,
  rule: HostRule,
): void {
  if (input.controller !== undefined) {
    throw invalid(
      "The Host header cannot be set along with a controller's credentials.",
      'They are for its own address only. Leave the header out.',
    );
  }
  rule.refuseCloud(placeOf(splitUrl(`${new URL(origin).protocol}//${host.trim()}`).origin));
}

function warningsOf(run: Omit<LoadTest, 'warnings'>, input: WrkInput): string[] {
  const { load, baseline, target, login } = run;
  const warnings: string[] = [];
  for (const origin of new Set([target.origin, login?.origin ?? target.origin])) {
    if (run.carriesSecrets && origin.startsWith('http:') && !isLoopback(placeOf(origin).host)) {
      warnings.push(`Credentials go to ${origin} unencrypted.`);
    }
  }
  if (run.carriesSecrets && input.allow_exposed_credentials && target.origin.startsWith('https:')) {
    warnings.push(
      `wrk checks no certificate, so credentials sent to ${target.origin} can be intercepted.`,
    );
  }
  // The vendor's specs give this base, and a console may answer it with its home page and a 200.
  const unproxied = run.routes.some(({ template }) => template.path.startsWith('/integration/'));
  if (target.controller && unproxied) {
    warnings.push(
      'UniFi OS serves /integration under /proxy/network or /proxy/protect. Give the path, such as /proxy/network/integration, as the URL.',
    );
  }
  if ((jwtLifetime(input.bearer ?? '') ?? Infinity) < load.duration_seconds) {
    warnings.push('The bearer token expires before the run ends. Only a login can be renewed.');
  }
  if (load.connections !== input.connections) {
    warnings.push(
      `Threads share connections evenly, so ${load.connections} of the ${input.connections} are opened.`,
    );
  }
  if (input.max_p99 !== undefined && input.max_p99 > input.timeout) {
    warnings.push(
      `The p99 limit, ${input.max_p99} s, is above the timeout, ${input.timeout} s, so the timeout is the real limit. For milliseconds, write ${input.max_p99}ms.`,
    );
  }
  const now = { ...load, url: redact(run.url) };
  const unlike = (['url', 'threads', 'connections'] as const).filter(
    (field) => (baseline?.[field] ?? now[field]) !== now[field],
  );
  if (unlike.length > 0) warnings.push(`The baseline differs in its ${unlike.join(' and ')}.`);
  return warnings;
}
