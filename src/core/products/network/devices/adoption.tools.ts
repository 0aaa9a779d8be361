import * as z from 'zod';
import { titleOf } from '../../../fleet/model.ts';
import { openCollection, pick } from '../../../resources/collection.ts';
import { filterInput, reference } from '../../../resources/read-tools.ts';
import { defineResource, nameOf, operationsOf } from '../../../resources/resource.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { isOfKind, kindInput } from '../../../tool/device-kinds.ts';
import { follow, waitInputs, waitSeconds } from '../../../tool/follow.ts';
import { window } from '../../../tool/inputs.ts';
import { type ApiKind, wayFor } from '../../../tool/needs.ts';
import { onlyStep, type Verification } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { classicCommand } from '../../../unifi/api-router.ts';
import { mac as macOf, text, texts } from '../../../unifi/decode/fields.ts';
import { badResponse } from '../../../unifi/failures.ts';
import { isAdopted } from '../../../unifi/gateway.ts';
import { windowOf } from '../../../unifi/paging.ts';
import { listed } from '../../../util/choose.ts';
import { compact } from '../../../util/lists.ts';
import type { JsonObject } from '../../../util/values.ts';
import { onConsole, onSite } from '../modules.ts';
import { devices } from './device.resource.ts';
import { labelOf } from '../site.ts';
import { MAY_LOSE_ACCESS } from '../warnings.ts';
import { dispatch, lockoutWarnings, ordering, survey } from './device-commands.ts';
import { deviceInput, withDependants } from './devices.ts';

const needs = { integration: '10', classic: true };
const toAdopt = { ...needs, integration: '10.1.68' };
const toRemove = { ...needs, integration: '10.1.78' };
const DEVICES = '/v1/sites/{id}/devices';

/** The Integration API lists them for the whole console, and the classic API for each site. */
const pendingDevices = defineResource({
  ...onConsole,
  names: ['pending_device', 'pending_devices'],
  nouns: ['pending device', 'pending devices'],
  integration: { path: '/pending-devices', since: needs.integration },
  tags: ['adoption', 'unadopted', 'new hardware', 'discovered'],
  naming: { ...devices.naming, id: 'macAddress', names: ['model'] },
});

async function waitingFor(
  context: SiteContext,
  way: ApiKind,
  filter?: string,
): Promise<JsonObject[]> {
  const { api, site } = context;
  if (way === 'classic') {
    const { data } = await (await openCollection(devices, context, way)).list();
    return data.filter((device) => !isAdopted(device));
  }
  const { data } = await (await openCollection(pendingDevices, context, way)).list({}, filter);
  const path = await api.sitePath(site);
  // The ids of the other sites are left out, since those may be other customers'.
  return data.flatMap(({ adoptionTargetSiteIds: takers, ...device }) =>
    !takers || texts(takers).some((id) => path.endsWith(`/${id}`)) ? [device] : [],
  );
}

export const listPendingDevices = defineTool({
  ...onSite,
  name: 'list_pending_devices',
  tier: 'read',
  description: 'List the devices that are waiting to be adopted, and that a site can take.',
  tags: pendingDevices.tags,
  needs,
  operations: operationsOf(pendingDevices, 'GET'),
  input: { kind: kindInput, ...window, filter: filterInput },
  async run({ kind, filter, ...wanted }, context) {
    const way = filter
      ? await wayFor(pendingDevices.needs, context, 'filtering pending devices')
      : await wayFor(needs, context, 'listing pending devices');
    const waiting = await waitingFor(context, way, filter);
    return windowOf(
      waiting.filter((device) => isOfKind({ ...device, model: text(device.model) }, kind)),
      wanted,
    );
  },
});

/** Undefined for one that the site has not adopted. */
async function stateOf(mac: string, context: SiteContext) {
  const { data } = await context.api.devices(context.site);
  return data.filter(isAdopted).find(({ macAddress }) => macAddress === mac)?.state;
}

export const adoptDevice = defineTool({
  ...onSite,
  name: 'adopt_device',
  tier: 'write',
  description:
    'Adopt a device that is waiting into a site. It is only accepted until wait sees it online.',
  tags: ['add', 'new hardware', 'provision', 'onboard', 'AP', 'switch'],
  needs: toAdopt,
  operations: [`POST ${DEVICES}`],
  input: {
    device_id: reference(pendingDevices).describe('The waiting device: its MAC, IP or model'),
    ignore_device_limit: z
      .boolean()
      .default(false)
      .describe('Go past the number of devices that the console is rated for'),
    ...waitInputs,
  },
  async plan({ device_id, ignore_device_limit, ...waiting }, context) {
    const way = await wayFor(toAdopt, context, 'adopting a device');
    const among = { resource: pendingDevices, place: context };
    const device = pick(among, await waitingFor(context, way), device_id);
    const [name, mac] = [nameOf(pendingDevices, device), macOf(device.macAddress)];
    if (mac === null) throw badResponse(titleOf(context), `the waiting ${name} has no MAC`);
    const step = ordering(
      `Adopt ${name} (${mac})`,
      way,
      {
        integration: {
          method: 'POST',
          path: (await openCollection(devices, context, way)).path(),
          body: { macAddress: mac, ignoreDeviceLimit: ignore_device_limit },
        },
        classic: classicCommand(context.site, 'devmgr', 'adopt', { mac }),
      },
      { result: { name, mac }, patience: waitSeconds(waiting) },
    );
    return { steps: [step] };
  },
  apply: (plan, context) => dispatch(plan, context),
  verify: (plan, context, { name, mac }) =>
    follow(context, onlyStep(plan).data.patience, async (): Promise<Verification> => {
      return (await stateOf(mac, context)) === 'ONLINE'
        ? { status: 'verified', detail: `${name} is online.` }
        : { status: 'accepted', detail: `${name} is not online yet.` };
    }),
  undo: 'To give the device up, which resets it, use `unifi device remove`.',
});

export const removeDevice = defineTool({
  ...onSite,
  name: 'remove_device',
  tier: 'destructive',
  description:
    'Remove (unadopt) a device from a site. One that is online is reset to its factory settings.',
  tags: ['unadopt', 'forget', 'delete', 'decommission', 'factory reset'],
  needs: toRemove,
  operations: [`DELETE ${DEVICES}/{id}`],
  input: { device_id: deviceInput },
  async plan({ device_id }, context) {
    const found = await survey(context, device_id, 'removing a device', toRemove);
    const { way, path, device, wiring } = found;
    const { label: name, macAddress: mac, features } = device;
    const step = ordering(
      `Remove ${name}`,
      way,
      {
        integration: { method: 'DELETE', path },
        classic: classicCommand(context.site, 'sitemgr', 'delete-device', { mac }),
      },
      { result: { name, mac } },
    );
    const behind = withDependants([device], wiring ?? []).slice(1);
    const isSwitch = features.includes('switching') && 'a switch';
    const role = device.role === 'gateway' ? 'the gateway' : isSwitch;
    const warnings = compact(
      device.state !== 'OFFLINE' && `${name} is reset to its factory settings.`,
      role && `${name} is ${role}, ${MAY_LOSE_ACCESS}`,
      behind.length > 0 && `These connect through it: ${listed(behind.map(labelOf))}.`,
      ...(await lockoutWarnings(found, context)),
    );
    return { steps: [step], warnings };
  },
  apply: (plan, context) => dispatch(plan, context),
  async verify(_, context, { name, mac }) {
    return (await stateOf(mac, context)) === undefined
      ? { status: 'verified' }
      : { status: 'accepted', detail: `${name} is still listed.` };
  },
  undo: "The device's own settings are gone. Adopt it again with `unifi device adopt`.",
});
