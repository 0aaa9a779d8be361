// A device's name and its light.
import * as z from 'zod';
import { titleOf } from '../../../fleet/model.ts';
import { compare } from '../../../resources/read-back.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { onlyStep, type Plan } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { classicCommand, classicSitePath } from '../../../unifi/api-router.ts';
import type { ApiRequest } from '../../../unifi/api.ts';
import { apiPath } from '../../../unifi/envelope.ts';
import { noId } from '../../../util/choose.ts';
import { fold } from '../../../util/nearest.ts';
import type { JsonObject } from '../../../util/values.ts';
import { nameInput } from '../name-input.ts';
import { chooseAddressed, classicOnly, onSite, requireClassic, send, sending } from '../site.ts';
import { deviceInput, findDevice, requireOnline, rereadDevice, siteDevices } from './devices.ts';

export const locateDevice = defineTool({
  ...onSite,
  name: 'locate_device',
  tier: 'write',
  description:
    "Flash a device's light so that someone on site can find it, until it is turned off.",
  tags: ['blink', 'LED', 'identify', 'which one', 'AP', 'switch'],
  ...classicOnly,
  input: {
    device_id: deviceInput,
    off: z.boolean().optional().describe('Stop the flashing'),
  },
  async plan({ device_id, off }, context) {
    await requireClassic(context, 'locating a device');
    const device = await findDevice(context, device_id);
    const result = { name: device.label, mac: device.macAddress, locating: !off };
    if (device.locating === result.locating) return { steps: [], unchanged: result };
    requireOnline(device);
    const command = off ? 'unset-locate' : 'set-locate';
    const request = classicCommand(context.site, 'devmgr', command, { mac: result.mac });
    const summary = `${off ? 'Stop flashing' : 'Flash'} the light of ${result.name}`;
    return { steps: [sending(summary, result.name, request, { result })] };
  },
  apply: (plan, context) => send(plan, context),
  async verify(_, context, { mac, locating }) {
    // The device itself reports its light, and may take a few seconds to.
    const reported = (await rereadDevice(context, mac)).locating === locating;
    return { status: reported ? 'verified' : 'accepted' };
  },
  undo: {
    reverse(plan) {
      const { mac, locating } = onlyStep(plan).data.result;
      return { tool: 'locate_device', input: { device_id: mac, off: locating } };
    },
  },
});

interface Renaming {
  request: ApiRequest;
  result: { mac: string; name: string | null; previous_name: string | null };
}

/** A name of null takes the name away, which undoing a device's first name does. */
async function planRename(context: SiteContext, query: string, name: string | null) {
  await requireClassic(context, 'renaming a device');
  const devices = await siteDevices(context);
  const device = await chooseAddressed(context, 'device', devices, query);
  const result = { mac: device.macAddress, name, previous_name: device.name };
  if (device.name === name) return { steps: [], unchanged: result };

  if (device.id === null) throw noId('device', device.label, titleOf(context));
  const path = classicSitePath(context.site) + apiPath`/rest/device/${device.id}`;
  const request: ApiRequest = { method: 'PUT', path, body: { name: name ?? '' } };
  const step = {
    ...sending(`Rename ${device.label} to ${name ?? 'its default name'}`, device.label, request, {
      result,
    }),
    diff: [{ field: 'name', from: device.name, to: name }],
    before: { name: device.name },
  };
  const taken = devices.some(
    (other) => other.id !== device.id && name !== null && fold(other.name ?? '') === fold(name),
  );
  const clash = 'Another device here has that name, so commands will need the MAC of either.';
  return { steps: [step], warnings: taken ? [clash] : [] };
}

const renameBack = ({ mac, name, previous_name }: Renaming['result']) => ({
  tool: 'rename_device',
  input: { device_id: mac, name: previous_name ?? mac },
  image: { name: previous_name },
  expect: { name },
});

export const renameDevice = defineTool({
  ...onSite,
  name: 'rename_device',
  tier: 'write',
  description: 'Give a gateway, switch or access point a new name.',
  tags: ['alias', 'relabel', 'AP'],
  ...classicOnly,
  input: {
    device_id: deviceInput,
    name: nameInput.describe('The new name'),
  },
  plan: ({ device_id, name }, context): Promise<Plan<Renaming>> =>
    planRename(context, device_id, name),
  apply: (plan, context) => send(plan, context),
  verify: async (_, context, { mac, name }) =>
    compare({ name: (await rereadDevice(context, mac)).name }, { name }),
  undo: {
    reverse: (plan) => renameBack(onlyStep(plan).data.result),
    async afterApply(_, result, context) {
      // The controller may have altered the name, and what it holds is what must not have changed.
      const { name } = await rereadDevice(context, result.mac).catch(() => result);
      return renameBack({ ...result, name });
    },
    restore: (input: JsonObject, image: { name: string | null }, context: SiteContext) =>
      planRename(context, String(input.device_id), image.name),
  },
});
