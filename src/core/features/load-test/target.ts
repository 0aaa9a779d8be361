// What a run is aimed at, and the check of it that is made just before wrk starts.
import { Fleet } from '../../fleet/fleet.ts';
import type { Controller } from '../../fleet/model.ts';
import { isLoopback, NO_ROUTE, parseFingerprint } from '../../platform/http/address.ts';
import { inspect } from '../../platform/http/certificate.ts';
import type { Endpoint } from '../../platform/http/endpoint.ts';
import { connectFailure, routeTo } from '../../platform/http/route.ts';
import { openTrusted } from '../../platform/http/trust.ts';
import type { Context } from '../../tool/context.ts';
import { hasCode, invalid, UnifiError } from '../../util/errors.ts';
import {
  addressesOf,
  cloudRefusal,
  type HostAndPort,
  HostRule,
  placeOf,
  splitUrl,
} from './hosts.ts';
import type { WrkInput } from './input.ts';

export interface LoadTarget {
  origin: string;
  path: string;
  /** The controller at that address, whether or not it was named. Its pin applies either way. */
  controller: Controller | undefined;
  fingerprint: string | null;
}

export async function openHostRule(context: Context): Promise<HostRule> {
  const { runtime, settings, signal } = context;
  const everyone = await Fleet.open(runtime, {}, { signal, mayWrite: false });
  return new HostRule(await context.fleet(), everyone, settings);
}

export function targetOf(input: WrkInput, fleet: Fleet, rule: HostRule): LoadTarget {
  const fingerprint = input.fingerprint === undefined ? null : parseFingerprint(input.fingerprint);
  const target =
    input.controller === undefined
      ? targetAt(input.url, rule)
      : controllerTarget(lendingController(input.controller, fleet), input.url ?? '/', rule);
  if (fingerprint && (target.controller || !target.origin.startsWith('https:'))) {
    throw invalid(
      'A fingerprint is for an https:// URL that is not a controller.',
      'Leave it out. A controller is checked against its own pin.',
    );
  }
  return { ...target, fingerprint };
}

/** Where the login goes, which is bound by the same rule as the load. */
export function loginTargetOf(loginUrl: string, target: LoadTarget, rule: HostRule): LoadTarget {
  if (loginUrl.startsWith('/')) return { ...target, path: loginUrl };
  const login = targetAt(loginUrl, rule);
  return { ...login, fingerprint: login.origin === target.origin ? target.fingerprint : null };
}

/** The demo sends every name but its own controllers' to `NO_ROUTE`. Loopback is exempt here. */
export function checkDemoReaches(origin: string, { runtime }: Context): void {
  const { host } = placeOf(origin);
  if (isLoopback(host) || runtime.addressOverride?.(host) !== NO_ROUTE) return;
  throw new UnifiError('forbidden', `The demo sends nothing off this machine, so not to ${host}.`, {
    hint: 'Test a loopback address or a demo controller, or run the test outside the demo.',
  });
}

function targetAt(url: string | undefined, rule: HostRule) {
  if (url === undefined) {
    throw invalid(
      'There is nothing to test.',
      'Give a URL such as http://localhost:8080/health, or a controller and a path.',
    );
  }
  const { origin, path } = splitUrl(url);
  return { origin, path, controller: rule.admit(origin) };
}

function lendingController(name: string, fleet: Fleet): Controller {
  const { controller } = fleet.named(name);
  if (controller.type === 'cloud') throw cloudRefusal(controller.name);
  if (!fleet.coversController(controller)) {
    throw new UnifiError('forbidden', `This token does not cover all of ${controller.name}.`, {
      hint: 'A load test uses its credentials and slows every site on it. Ask for a wider token.',
    });
  }
  if (controller.proxy) {
    throw new UnifiError('unsupported', `${controller.name} is reached through a proxy.`, {
      hint: 'wrk connects directly. Run the test from a machine on its network.',
    });
  }
  return controller;
}

function controllerTarget(controller: Controller, url: string, rule: HostRule) {
  const { origin, path } = url.startsWith('/')
    ? { origin: controller.url, path: url }
    : splitUrl(url);
  if (origin !== controller.url) {
    throw new UnifiError('forbidden', `${origin} is not the address of ${controller.name}.`, {
      hint: 'Its credentials are sent only to its own address. Give only a path, or leave the controller out.',
    });
  }
  rule.refuseCloud(placeOf(origin));
  return { origin, path, controller };
}

/** With no pin and no secret to lose, any certificate will do, as it does for wrk itself. */
export function endpointOf(
  target: LoadTarget,
  carriesSecrets: boolean,
): Endpoint & { name: string } {
  const { origin: url, controller, fingerprint } = target;
  if (controller) {
    const { name, fingerprint, ca, insecure } = controller;
    return { name, url, fingerprint, ca, insecure, proxy: null };
  }
  const insecure = !carriesSecrets || isLoopback(placeOf(url).host);
  return { name: new URL(url).host, url, fingerprint, ca: null, insecure, proxy: null };
}

/**
 * Finds an address that accepts a connection and shows the right certificate. wrk is then given
 * that address and not the name, so that a second look-up cannot lead it elsewhere.
 */
export async function reach(
  target: LoadTarget,
  carriesSecrets: boolean,
  rule: HostRule,
  { runtime, settings, signal }: Context,
): Promise<HostAndPort> {
  const endpoint = endpointOf(target, carriesSecrets);
  const named = placeOf(target.origin);
  const overridden = isLoopback(named.host) ? undefined : runtime.addressOverride?.(named.host);
  const route = routeTo(endpoint, { settings, addressOverride: () => overridden ?? named });
  const addresses = await addressesOf(route.host).catch((error: unknown) => {
    throw connectFailure(error, route);
  });
  await rule.refuseCloudAddresses(overridden ?? named, addresses);

  let failure: unknown;
  for (const host of addresses) {
    const place = { host, port: route.port };
    try {
      const options = { settings, signal, addressOverride: () => place };
      (await inspect(endpoint, options, (...args) => openTrusted(endpoint, ...args))).destroy();
      return place;
    } catch (error) {
      failure = target.controller ? error : reworded(error);
      if (!hasCode(error, 'unreachable', 'timeout')) break;
    }
  }
  throw failure;
}

/** The usual hints are about controllers. */
function reworded(error: unknown): unknown {
  if (!hasCode(error, 'certificate', 'unreachable')) return error;
  const hint =
    error.code === 'certificate'
      ? "Nothing was sent. If the presented certificate is the server's own, give it as the fingerprint."
      : 'Check that the server is running, and the scheme, host and port of the URL.';
  return new UnifiError(error.code, error.message, { hint, details: error.details, cause: error });
}
