// Moving a device to another site of the same controller.
import * as z from 'zod';
import { type Site, titleOf } from '../../../fleet/model.ts';
import { matchesSite } from '../../../fleet/names.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { onlyStep, type Plan } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { classicCommand } from '../../../unifi/api-router.ts';
import type { ApiRequest } from '../../../unifi/api.ts';
import { isAdopted } from '../../../unifi/gateway.ts';
import { ambiguous, listed, noId, noSuch } from '../../../util/choose.ts';
import { invalid } from '../../../util/errors.ts';
import { compact } from '../../../util/lists.ts';
import type { JsonObject } from '../../../util/values.ts';
import {
  chooseAddressed,
  classicOnly,
  labelOf,
  onSite,
  requireClassic,
  send,
  sending,
} from '../site.ts';
import { listedSites } from '../sites/listed-sites.ts';
import { deviceInput, siteDevices, withDependants } from './devices.ts';

interface DeviceMove {
  request: ApiRequest;
  destination: Site;
  result: { name: string; mac: string; from: string; to: string };
}

/** Only among the sites that the caller's labels cover. */
async function siteBeside(context: SiteContext, query: string): Promise<Site> {
  const sites = await (await context.fleet()).refreshSites(context.console);
  const found = sites.filter((site) => matchesSite(site, query));
  if (found.length > 1) {
    const candidates = found.map(({ name, shortName }) => `${name} (${shortName})`);
    throw ambiguous('More than one site could be meant', candidates, 'Give its short name.');
  }
  if (found[0]) return found[0];
  const names = sites.map(({ name }) => name);
  throw noSuch('site', query, names, context.controller.name);
}

const devicesAt = async (context: SiteContext, site: Site) =>
  (await siteDevices({ ...context, site })).filter(isAdopted);

const holds = async (context: SiteContext, site: Site, mac: string) =>
  (await devicesAt(context, site)).some(({ macAddress }) => macAddress === mac);

async function planMove(context: SiteContext, query: string, to: Site): Promise<Plan<DeviceMove>> {
  const { site: from } = context;
  const devices = await devicesAt(context, from);
  const device = await chooseAddressed(context, 'device', devices, query);
  const { label: name, macAddress: mac } = device;
  const result = { name, mac, from: from.name, to: to.name };
  if (to.shortName === from.shortName) return { steps: [], unchanged: result };
  const isGateway = ({ role }: JsonObject) => role === 'gateway';
  if (isGateway(device) && (await devicesAt(context, to)).some(isGateway)) {
    throw invalid(`${to.name} already has a gateway.`, 'Move or remove that one first.');
  }
  const id = (await listedSites(context)).find((one) => one.shortName === to.shortName)?.legacyId;
  if (!id) throw noId('site', to.name, titleOf(context));
  const request = classicCommand(from, 'sitemgr', 'move-device', { mac, site: id });
  const step = {
    ...sending(`Move ${name} to ${to.name}`, name, request, { result, destination: to }),
    diff: [{ field: 'site', from: from.name, to: to.name }],
  };
  const behind = withDependants([device], devices).slice(1).map(labelOf);
  const warnings = compact(
    `${name} takes on the networks and Wi-Fi of ${to.name}. Moving it back may not restore its own port and radio settings.`,
    behind.length > 0 && `These connect through it, and stay in ${from.name}: ${listed(behind)}.`,
  );
  return { steps: [step], warnings };
}

export const moveDevice = defineTool({
  ...onSite,
  ...classicOnly,
  name: 'move_device',
  tier: 'destructive',
  description: 'Move an adopted device to another site of the same controller.',
  tags: ['transfer', 'reassign', 'wrong site', 'AP', 'switch'],
  input: {
    device_id: deviceInput,
    to: z.string().trim().min(1).describe('The site to move it to'),
  },
  async plan({ device_id, to }, context) {
    await requireClassic(context, 'moving a device');
    return planMove(context, device_id, await siteBeside(context, to));
  },
  apply: (plan, context) => send(plan, context),
  async verify(plan, context, { name, mac, to }) {
    return (await holds(context, onlyStep(plan).data.destination, mac))
      ? { status: 'verified' }
      : { status: 'mismatch', detail: `${to} does not list ${name}.` };
  },
  undo: {
    reverse(plan, { site }) {
      const { result, destination } = onlyStep(plan).data;
      const input = { device_id: result.mac, to: site.shortName };
      return { tool: 'move_device', input, image: { at: destination.shortName } };
    },
    // An undo is aimed at the site that the device left, so this plans from the other one.
    async restore({ device_id }: JsonObject, { at }: { at: string }, context: SiteContext) {
      const mac = String(device_id);
      if (await holds(context, context.site, mac)) return { steps: [] };
      return planMove({ ...context, site: await siteBeside(context, at) }, mac, context.site);
    },
  },
});
