import * as z from 'zod';
import { defineTool, listOf } from '../../tool/tool.ts';
import { allDevices } from './all-devices.ts';
import { NVR_PATH, onProtect, readObject, standingFor } from './api.ts';
import { DEVICES } from './protect.resource.ts';

export const getProtectInfo = defineTool({
  ...onProtect,
  name: 'get_protect_info',
  tier: 'read',
  description: 'Show which version of Protect a console runs.',
  tags: ['application', 'release'],
  ...standingFor(['GET /v1/meta/info']),
  input: {},
  run: (_, context) => readObject(context, '/v1/meta/info'),
});

export const getProtectNvr = defineTool({
  ...onProtect,
  name: 'get_protect_nvr',
  tier: 'read',
  description: 'Show the Protect recorder, with its doorbell settings.',
  tags: ['NVR', 'network video recorder'],
  ...standingFor([`GET ${NVR_PATH}`]),
  input: {},
  run: (_, context) => readObject(context, NVR_PATH),
});

export const listProtectDevices = defineTool({
  ...onProtect,
  name: 'list_protect_devices',
  tier: 'read',
  description: 'List the Protect devices of every kind, and whether each is connected.',
  tags: ['security system', 'disconnected'],
  ...standingFor([]),
  input: {
    kind: z
      .array(z.enum(DEVICES.map(({ nouns }) => nouns[0])))
      .min(1)
      .optional()
      .describe('Only these kinds of device'),
  },
  fields: ['id', 'name', 'kind', 'type', 'state', 'mac'],
  async run({ kind }, context) {
    const devices = await allDevices(context);
    return listOf(devices.filter((device) => kind?.includes(String(device.kind)) ?? true));
  },
});
