// A site with two switches has them stacked and paired, so that each list has something in it.
import { userDefined } from '../../state/configuration.ts';
import { isAdopted } from '../../state/facts.ts';
import type { Site } from '../../state/types.ts';
import type { ConsoleModule } from '../context.ts';
import { network } from './api.ts';
import { readRoutes } from './collections.ts';

const STACK = '6f1d3c84-92ab-4c57-a0e3-5b8d7e2f4a61';
const DOMAIN = 'c2a94e17-5d38-4b6f-a7c1-3e0f8b6d9a52';
const STACK_LAG = '0b5e7a52-3c1d-4e8f-a6b4-9d2c7f1e5a30';
const DOMAIN_LAG = '8e4b1f69-7a20-4d93-a5f8-1c6e3d0b7f24';

function switchingOf(site: Site) {
  const pair = site.devices.filter((one) => one.kind === 'switch' && isAdopted(one)).slice(0, 2);
  if (pair.length < 2) return { stacks: [], domains: [], lags: [] };
  const metadata = userDefined();
  const members = pair.map(({ id }) => ({ deviceId: id }));
  const lag = (id: string, port: number) => ({
    id,
    members: members.map((member) => ({ ...member, portIdxs: [port] })),
    metadata,
  });
  const [stacked, paired] = [lag(STACK_LAG, 21), lag(DOMAIN_LAG, 22)];
  const peers = members.map((member, at) => ({
    role: at === 0 ? 'TOP' : 'BOTTOM',
    ...member,
    linkPortIdxs: [23],
  }));
  return {
    stacks: [{ id: STACK, name: 'Main stack', members, lags: [stacked], metadata }],
    domains: [{ id: DOMAIN, name: 'Core pair', peers, lags: [paired], metadata }],
    lags: [
      { type: 'SWITCH_STACK', ...stacked, switchStackId: STACK },
      { type: 'MULTI_CHASSIS', ...paired, mcLagDomainId: DOMAIN },
    ],
  };
}

const routes = (path: string, part: keyof ReturnType<typeof switchingOf>, filterable: string[]) =>
  readRoutes<{ id: string }>({
    path: `switching/${path}`,
    thingsOf: (site) => switchingOf(site)[part],
    filterable: ['id', 'metadata.origin', ...filterable],
  });

export const networkSwitching: ConsoleModule = {
  api: network,
  routes: [
    ...routes('switch-stacks', 'stacks', ['name', 'members.deviceId']),
    ...routes('mc-lag-domains', 'domains', ['name', 'peers.deviceId']),
    ...routes('lags', 'lags', [
      'type',
      'switchStackId',
      'mcLagDomainId',
      'members.deviceId',
      'members.portIdxs',
    ]),
  ],
};
