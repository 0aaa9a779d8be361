import { found } from '../server/messages.ts';
import type { Call } from '../server/router.ts';
import { uplinksOf } from '../state/facts.ts';
import { slot } from '../state/slot.ts';
import type { Account } from '../state/types.ts';
import { type CloudContext, type CloudModule, envelope, siteManager } from './context.ts';
import { sitesOf } from './inventory.ts';

const sdwanConfigsOf = slot('sd-wan', (_: Account, random) => [
  { id: random.uuid(), name: 'Branch network', type: 'sdwan-hbsp' },
]);

const configOf = ({ account, param }: Call & CloudContext) =>
  found(
    sdwanConfigsOf(account).find(({ id }) => id === param('id')),
    'SD-WAN config',
  );

/** The account's first site with a gateway is the hub, and the others are its spokes. */
function membersOf(context: CloudContext) {
  return sitesOf(context)
    .filter(({ site }) => site.uplinks.length > 0)
    .map(({ console, site }, index) => {
      const uplink = uplinksOf(site).find(({ active }) => active);
      return {
        ids: {
          id: `${console.hostId}_${site.legacyId}`,
          hostId: console.hostId,
          siteId: site.legacyId,
        },
        name: console.displayName,
        route: `172.16.${index % 256}.0/24`,
        uplink: console.faults.offline ? undefined : uplink,
      };
    });
}

function configuration(call: Call & CloudContext) {
  const members = membersOf(call).map(({ ids, route }) => ({
    ...ids,
    networkIds: [],
    routes: [route],
    primaryWan: 'WAN',
    wanFailover: true,
  }));
  const settings = { spokeToHubTunnelsMode: 'scalable', spokesIsolate: true };
  return { ...configOf(call), settings, hubs: members.slice(0, 1), spokes: members.slice(1) };
}

function status(call: Call & CloudContext) {
  const members = membersOf(call);
  const [hub] = members;
  const views = members.map((member) => {
    const { ids, name, route, uplink } = member;
    const state = uplink && hub?.uplink ? 'connected' : 'disconnected';
    const tunnels = [{ spokeWanId: 'WAN', hubWanId: 'WAN', status: state }];
    return {
      ...ids,
      name,
      primaryWanStatus: { ip: uplink?.ip ?? '', latency: uplink?.latencyMs, wanId: 'WAN' },
      routes: [{ routeValue: route, errors: [], warnings: [] }],
      errors: [],
      warnings: uplink ? [] : [{ message: 'Gateway unreachable' }],
      applyStatus: 'ok',
      ...(member !== hub && { connections: [{ hubId: hub?.ids.id, tunnels }] }),
    };
  });
  return {
    id: configOf(call).id,
    updatedAt: call.account.createdAt,
    hubs: views.slice(0, 1),
    spokes: views.slice(1),
    generateStatus: 'OK',
    errors: [],
    warnings: [],
  };
}

export const sdwanModules: CloudModule[] = [
  {
    api: siteManager,
    routes: [
      { on: 'GET /v1/sd-wan-configs', handle: ({ account }) => envelope(sdwanConfigsOf(account)) },
      { on: 'GET /v1/sd-wan-configs/{id}', handle: (call) => envelope(configuration(call)) },
      { on: 'GET /v1/sd-wan-configs/{id}/status', handle: (call) => envelope(status(call)) },
    ],
  },
];
