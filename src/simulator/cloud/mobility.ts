import * as z from 'zod';
import { integerParameter, Refusal, type Reply } from '../server/messages.ts';
import type { Call, Route } from '../server/router.ts';
import type { Random } from '../state/random.ts';
import { slot } from '../state/slot.ts';
import type { Account } from '../state/types.ts';
import { bodyAs } from './body.ts';
import { type CloudContext, type CloudModule, envelope, siteManager } from './context.ts';

const GIGABYTE = 2 ** 30;
const CODE = 'upstream_error';

function router(name: string, index: number, { createdAt }: Account, random: Random) {
  const connected = name !== 'Spare';
  const clients = (connected ? ['Tablet', 'Card reader', 'Dash camera'] : []).map((client, at) => ({
    mac: random.mac(),
    name: client,
    type: at < 2 ? 'WIRELESS' : 'WIRED',
    connection_status: 'ONLINE',
    ip_address: `192.168.105.${20 + at}`,
    is_blocked: false,
    ...(at < 2 && { wifi_experience: random.integer(82, 100) }),
  }));
  const summary = {
    id: random.uuid(),
    name,
    model: random.pick(['UMR', 'UMR Industrial', 'UMR Ultra']),
    state: connected ? 'CONNECTED' : 'DISCONNECTED',
    firmware_version: '1.12.6',
    mac_address: random.mac(),
  };
  const detail = {
    wan_source: connected ? 'LTE' : '',
    wan_ip: connected ? `198.51.100.${40 + index}` : '',
    enabled_wans: ['LTE'],
    isp: 'Skylark Mobile',
    lte_signal_level: connected ? random.pick(['POOR', 'FAIR', 'STRONG']) : '',
    cellular_data_usage_bytes: random.integer(1, 18) * GIGABYTE,
    cellular_data_limit_bytes: 20 * GIGABYTE,
    uptime_seconds: connected ? random.integer(3600, 900_000) : 0,
    client_count: clients.length,
    host_address: '192.168.105.1',
    device_mode: 'ROUTER',
    wifi_enabled: true,
    wifi_ssid: 'Field crew',
    subscription_plan: '20GB',
    subscription_status: 'ACTIVE',
    location: { latitude: 50.8 + index / 8, longitude: -1.25, last_updated: createdAt },
  };
  return { summary, detail, clients };
}

const admin = (name: string, email: string, owner: boolean) => ({
  name,
  email,
  status: 'ACTIVE',
  is_owner: owner,
  permissions: { umr: owner ? 'ALL' : 'VIEW_ONLY' },
});

export const workspacesOf = slot('mobility', (account: Account, random) => [
  {
    summary: {
      workspace_id: random.uuid(),
      workspace_name: 'Field fleet',
      is_owner: true,
      status: 'ACTIVE',
    },
    admins: [
      admin('Operations', 'operations@provider.example', true),
      admin('Dispatch', 'dispatch@provider.example', false),
    ],
    routers: ['Van 1', 'Van 2', 'Market stall', 'Spare'].map((name, index) =>
      router(name, index, account, random),
    ),
  },
]);

type Asked = Call & CloudContext;

function workspaceOf({ account, param }: Asked) {
  const id = param('workspace');
  const workspace = workspacesOf(account).find(({ summary }) => summary.workspace_id === id);
  if (!workspace) throw new Refusal(404, 'workspace not found', CODE);
  return workspace;
}

function routerOf(call: Asked) {
  const found = workspaceOf(call).routers.find(({ summary }) => summary.id === call.param('id'));
  if (!found) throw new Refusal(404, 'device not found', CODE);
  return found;
}

function page({ query }: Asked, rows: object[]): Reply {
  const offset = integerParameter(query, 'offset', { fallback: 0 });
  const limit = integerParameter(query, 'limit', { fallback: 200, least: 1, most: 200 });
  return envelope(rows.slice(offset, offset + limit), { total: rows.length, offset, limit });
}

const WORKSPACE = '/v1/mobility/workspaces/{workspace}';
const DEVICE = `${WORKSPACE}/devices/{id}` as const;
const PAGED = ['offset', 'limit'];

function put<Shape extends z.ZodRawShape>(
  endpoint: string,
  shape: Shape,
  change: (device: ReturnType<typeof router>, body: z.output<z.ZodObject<Shape>>) => void,
): Route<CloudContext> {
  return {
    on: `PUT ${DEVICE}${endpoint}`,
    handle(call) {
      change(routerOf(call), bodyAs(z.strictObject(shape), call.body, CODE));
      return { status: 204 };
    },
  };
}

const name = z.string().min(1).max(32);

const lan = {
  host_address: z.ipv4().optional(),
  dhcp_mode: z.enum(['dhcp', 'none']).optional(),
  dhcp_range_start: z.ipv4().optional(),
  dhcp_range_stop: z.ipv4().optional(),
  dhcp_lease_time: z.int().nonnegative().optional(),
};

const summaries = (things: { summary: object }[]) => things.map(({ summary }) => summary);

const routes: Route<CloudContext>[] = [
  {
    on: 'GET /v1/mobility/workspaces',
    handle: (call) => page(call, summaries(workspacesOf(call.account))),
  },
  { on: `GET ${WORKSPACE}/admins`, handle: (call) => page(call, workspaceOf(call).admins) },
  {
    on: `GET ${WORKSPACE}/devices`,
    query: PAGED,
    handle: (call) => page(call, summaries(workspaceOf(call).routers)),
  },
  {
    on: `GET ${DEVICE}`,
    handle: (call) => envelope({ ...routerOf(call).summary, ...routerOf(call).detail }),
  },
  {
    on: `GET ${DEVICE}/clients`,
    query: PAGED,
    handle: (call) => page(call, routerOf(call).clients),
  },
  put('', { name }, ({ summary }, body) => Object.assign(summary, body)),
  put('/network', lan, ({ detail }, { host_address }) => {
    detail.host_address = host_address ?? detail.host_address;
  }),
  put('/wireless', { ssid: name, password: z.string().min(8).max(63) }, ({ detail }, { ssid }) => {
    detail.wifi_ssid = ssid;
  }),
];

/** Mobility words its errors as Site Manager does. */
export const mobilityModules: CloudModule[] = [{ api: siteManager, routes }];
