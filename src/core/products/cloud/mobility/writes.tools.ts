import * as z from 'zod';
import type { AccountContext } from '../../../tool/context.ts';
import { oneLine, secret } from '../../../tool/inputs.ts';
import { onlyStep, type Plan, type Verification } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { dropsClients, type PlanWarning, warningFields } from '../../../tool/warnings.ts';
import { text } from '../../../unifi/decode/fields.ts';
import { invalid } from '../../../util/errors.ts';
import { type JsonObject, withoutBlanks } from '../../../util/values.ts';
import { changesTo, getRecord, ifReadable, verdictOn } from '../account.ts';
import { deviceInput, findDevice, mobilityTool } from './workspaces.ts';

interface Update {
  /** In the imperative, before the router's name. */
  action: string;
  /** Below the router's path. */
  endpoint: string;
  body: JsonObject;
  warning?: PlanWarning;
}

type Planned = Update & Awaited<ReturnType<typeof findDevice>> & { name: string };

/** The fields of a request that a router's record shows, and under which name. */
const SHOWN_AS: JsonObject = { name: 'name', host_address: 'host_address', ssid: 'wifi_ssid' };

function asRequested(device: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(SHOWN_AS).map(([field, shown]) => [field, device[String(shown)]]),
  );
}

async function planUpdate(
  context: AccountContext,
  input: Parameters<typeof findDevice>[1],
  update: Update,
): Promise<Plan<Planned>> {
  const { action, endpoint, body, warning } = update;
  const found = await findDevice(context, input);
  const warnings: string[] = [];
  const before = await ifReadable(getRecord(context, found.path), warnings);
  const name = text(before?.name) ?? input.device_id;
  const diff = changesTo(asRequested(before ?? {}), body);
  const step = {
    summary: `${action} ${name}`,
    target: { name },
    diff,
    request: { method: 'PUT', path: found.path + endpoint, body },
    before,
    data: { ...update, ...found, name },
  };
  return {
    steps: diff.length > 0 ? [step] : [],
    ...warningFields([...(warning ? [warning] : []), ...warnings]),
    preview: { ...found.ids, payload: body },
    unchanged: { ...found.ids, device_name: name },
  };
}

const update = {
  ...mobilityTool,
  tier: 'write' as const,
  undo: "A device's former settings are not kept. Set them again.",
  async apply(plan: Plan<Planned>, { cloud }: AccountContext) {
    const { ids, path, endpoint, body, name } = onlyStep(plan).data;
    await cloud.request({ method: 'PUT', path: path + endpoint, body, effect: 'idempotent' });
    // Left out rather than redacted, so that not even --show-secrets repeats it.
    const sent = withoutBlanks({ ...body, password: undefined });
    return { changed: true, ...ids, device_name: name, payload_sent: sent };
  },
  async verify(plan: Plan<Planned>, context: AccountContext): Promise<Verification> {
    const { path, body } = onlyStep(plan).data;
    const shown = Object.entries(body).filter(([field]) => field in SHOWN_AS);
    const hidden = Object.keys(body).filter((field) => !(field in SHOWN_AS));
    const device = asRequested(await getRecord(context, path));
    const verdict = verdictOn(device, Object.fromEntries(shown));
    if (verdict.status === 'mismatch' || hidden.length === 0) return verdict;
    return { status: 'accepted', detail: `Mobility does not report ${hidden.join(', ')}.` };
  },
};

export const updateMobilityDevice = defineTool({
  ...update,
  name: 'update_mobility_device',
  description: 'Rename a mobile router.',
  input: { ...deviceInput, name: z.string().trim().min(1).max(32).describe('The new name') },
  plan: (input, context) =>
    planUpdate(context, input, { action: 'Rename', endpoint: '', body: { name: input.name } }),
});

const address = (description: string) =>
  z.ipv4('expected a plain IPv4 address, such as 192.168.10.1').optional().describe(description);

const lanInput = {
  host_address: address("The router's LAN address"),
  dhcp_mode: z.enum(['dhcp', 'none']).optional().describe('Whether it hands out addresses'),
  dhcp_range_start: address('The first address to hand out'),
  dhcp_range_stop: address('The last address to hand out'),
  dhcp_lease_time: z.int().nonnegative().optional().describe('In seconds; 0 is unlimited'),
};

const lanSettings = (input: JsonObject) => withoutBlanks(z.object(lanInput).parse(input));

export const updateMobilityDeviceNetwork = defineTool({
  ...update,
  name: 'update_mobility_device_network',
  description: "Change a mobile router's LAN address or DHCP. What is left out stays as it is.",
  input: { ...deviceInput, ...lanInput },
  check(input) {
    const { dhcp_range_start: start, dhcp_range_stop: stop } = input;
    if (Object.keys(lanSettings(input)).length === 0) {
      throw invalid('There is nothing to change.', 'Give an address or a DHCP setting.');
    }
    if (start && stop && start.localeCompare(stop, 'en', { numeric: true }) > 0) {
      throw invalid('The DHCP range starts after it stops.', 'Swap the two addresses.');
    }
  },
  plan: (input, context) =>
    planUpdate(context, input, {
      action: 'Change the LAN of',
      endpoint: '/network',
      body: lanSettings(input),
      warning: 'Clients may lose their connection until they renew their addresses.',
    }),
});

export const updateMobilityDeviceWireless = defineTool({
  ...update,
  name: 'update_mobility_device_wireless',
  description: "Set a mobile router's Wi-Fi name and password. The vendor needs both each time.",
  input: {
    ...deviceInput,
    ssid: z.string().min(1).max(32).describe('The Wi-Fi name'),
    password: secret('The Wi-Fi password', oneLine.min(8).max(63)),
  },
  plan: (input, context) =>
    planUpdate(context, input, {
      action: 'Change the Wi-Fi of',
      endpoint: '/wireless',
      body: { ssid: input.ssid, password: input.password },
      warning: dropsClients(
        'Wireless clients are disconnected until they are given the new details.',
      ),
    }),
});
