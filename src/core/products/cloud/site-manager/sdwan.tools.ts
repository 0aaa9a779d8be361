import type { AccountContext } from '../../../tool/context.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { apiPath } from '../../../unifi/envelope.ts';
import { getRecord, getRows, idOf, reference } from '../account.ts';
import { siteManagerTool } from './places.ts';

const CONFIGS = '/v1/sd-wan-configs';

const sdwanTool = {
  ...siteManagerTool,
  tags: ['sd-wan', 'site magic', 'hub', 'spoke', 'tunnels', 'site-to-site vpn'],
};

const input = { config_id: reference('SD-WAN configuration: name or id') };

async function configPath(context: AccountContext, query: string): Promise<string> {
  const id = await idOf(query, () => getRows(context, CONFIGS), { kind: 'SD-WAN configuration' });
  return CONFIGS + apiPath`/${id}`;
}

export const listSdwanConfigs = defineTool({
  ...sdwanTool,
  name: 'list_sdwan_configs',
  description: "List a cloud account's SD-WAN configurations.",
  input: {},
  run: async (_, context) => listOf(await getRows(context, CONFIGS)),
});

export const getSdwanConfig = defineTool({
  ...sdwanTool,
  name: 'get_sdwan_config',
  description: "Get an SD-WAN configuration's hubs, spokes and settings.",
  input,
  run: async ({ config_id }, context) => getRecord(context, await configPath(context, config_id)),
});

export const getSdwanConfigStatus = defineTool({
  ...sdwanTool,
  name: 'get_sdwan_config_status',
  description: "Show whether an SD-WAN's tunnels are connected, with each site's errors.",
  input,
  run: async ({ config_id }, context) =>
    getRecord(context, `${await configPath(context, config_id)}/status`),
});
