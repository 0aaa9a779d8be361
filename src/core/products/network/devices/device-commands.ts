// One-off commands to a device or a client, which each API words in its own way.
import { locateByEitherApi, openCollection } from '../../../resources/collection.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { type ApiKind, type Needs, wayFor } from '../../../tool/needs.ts';
import { onlyStep, type Plan } from '../../../tool/plan.ts';
import type { ApiRequest } from '../../../unifi/api.ts';
import { object, objects } from '../../../unifi/decode/fields.ts';
import { integrationDevice } from '../../../unifi/decode/integration.ts';
import { orElse } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { lockOutWarnings, siteClients } from '../clients/clients.ts';
import { EITHER_API } from '../modules.ts';
import { devices } from './device.resource.ts';
import { type Addressed, chooseAddressed, labelOf, sending } from '../site.ts';
import { type SiteDevice, siteDevices, withDependants } from './devices.ts';

interface Order<Result> {
  way: ApiKind;
  request: ApiRequest;
  result: Result;
}

/** The step that sends whichever of the two requests suits the way in. */
export function ordering<Result extends { name: string }, More extends object>(
  summary: string,
  way: ApiKind,
  requests: Record<ApiKind, ApiRequest>,
  data: More & { result: Result },
) {
  return sending(summary, data.result.name, requests[way], { ...data, way });
}

export async function dispatch<Result>(plan: Plan<Order<Result>>, { api }: SiteContext) {
  const { way, request, result } = onlyStep(plan).data;
  await (way === 'classic' ? api.classic : api.integration()).request(request);
  return result;
}

export interface DeviceSurvey {
  way: ApiKind;
  /** The Integration API's path of the device, where that is the way. */
  path: string;
  device: Addressed<SiteDevice>;
  /** All of the site's devices with their uplinks, where the classic API will tell. */
  wiring: SiteDevice[] | undefined;
}

/** The device that a person means, with what can be learnt of its place in the network. */
export async function survey(
  context: SiteContext,
  query: string,
  what: string,
  needs: Needs = EITHER_API,
): Promise<DeviceSurvey> {
  const way = await wayFor(needs, context, what);
  if (way === 'classic') return classicSurvey(context, query);
  const preferred = await openCollection(devices, context, way);
  const { collection, id, stored } = await locateByEitherApi(preferred, query);
  if (collection.way === 'classic') return classicSurvey(context, id);
  const official = asSiteDevice(stored);
  const { classic } = await context.api.capabilities();
  const all = classic ? await orElse(siteDevices(context), []) : [];
  const wired = all.find(({ macAddress }) => macAddress === official.macAddress);
  const device = {
    ...official,
    ...(wired && { ports: wired.ports, features: wired.features, role: wired.role }),
  };
  return { way, path: collection.path(id), device, wiring: wired && all };
}

async function classicSurvey(context: SiteContext, query: string): Promise<DeviceSurvey> {
  const wiring = await siteDevices(context);
  const device = await chooseAddressed(context, 'device', wiring, query);
  return { way: 'classic', path: '', device, wiring };
}

/** Warns if this machine, or the controller's, is a client that connects through the device. */
export async function lockoutWarnings({ device, wiring }: DeviceSurvey, context: SiteContext) {
  if (!wiring) return [];
  const down = new Set<unknown>(withDependants([device], wiring).map((one) => one.macAddress));
  const clients = await orElse(siteClients(context), []);
  const served = clients.filter((one) => one.connected && down.has(one.uplinkMacAddress));
  return lockOutWarnings(context, served);
}

function asSiteDevice(stored: JsonObject): Addressed<SiteDevice> {
  const device = integrationDevice(stored);
  const ports = objects(object(stored.interfaces).ports).map(({ idx, poe }) => ({
    port_idx: idx,
    port_poe: object(poe).enabled === true,
  }));
  return {
    ...device,
    macAddress: device.macAddress ?? '',
    label: labelOf(device),
    availableFirmwareVersion: null,
    hasFirmwareOffer: device.firmwareUpdatable === true,
    locating: null,
    ports,
  };
}
