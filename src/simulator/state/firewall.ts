// A site's firewall policies, port forwards and access lists. Each list is kept in the order that it applies.
import { type Entity, networksOf, systemDefined, userDefined, zoneNamed } from './configuration.ts';
import { gatewayOf } from './facts.ts';
import { slot } from './slot.ts';
import type { Site } from './types.ts';

type Side = Record<string, unknown> & { zoneId?: string | undefined };

export interface Policy extends Entity {
  source: Side;
  destination: Side;
}

export const trafficListsOf = slot('traffic-lists', (_: Site, random): Entity[] => [
  {
    type: 'PORTS',
    id: random.uuid(),
    name: 'Web ports',
    items: [80, 443].map((value) => ({ type: 'PORT_NUMBER', value })),
    metadata: userDefined(),
  },
]);

export const policiesOf = slot('policies', (site: Site, random): Policy[] => {
  const policy = (name: string, action: object, from: string, to: string) => ({
    id: random.uuid(),
    name,
    enabled: true,
    action,
    source: { zoneId: zoneNamed(site, from) },
    destination: { zoneId: zoneNamed(site, to) },
    ipProtocolScope: { ipVersion: 'IPV4_AND_IPV6' },
    loggingEnabled: false,
    metadata: userDefined(),
  });
  const allow = { type: 'ALLOW', allowReturnTraffic: true };
  const printing = policy('Guest printing', allow, 'Hotspot', 'Internal');
  const items = [{ type: 'PORT_NUMBER', value: 631 }];
  const trafficFilter = {
    type: 'PORT',
    portFilter: { type: 'PORTS', matchOpposite: false, items },
  };
  return [
    { ...printing, destination: Object.assign(printing.destination, { trafficFilter }) },
    policy('Block guests', { type: 'BLOCK' }, 'Hotspot', 'Internal'),
    { ...policy('Allow all traffic', allow, 'Internal', 'External'), metadata: systemDefined() },
  ];
});

/** The ids of the user's policies that apply after the system's own. */
export const latePoliciesOf = slot<Site, { ids: string[] }>('late-policies', () => ({ ids: [] }));

export const portForwardsOf = slot(
  'port-forwards',
  (site: Site, random): Record<string, unknown>[] => {
    const recorder = {
      _id: random.hex(24),
      site_id: site.legacyId,
      name: 'Recorder',
      enabled: true,
      proto: 'tcp',
      src: 'any',
      dst_port: '8443',
      fwd: '10.20.0.50',
      fwd_port: '443',
      pfwd_interface: 'wan',
      destination_ip: 'any',
      log: false,
    };
    return gatewayOf(site) ? [recorder] : [];
  },
);

export const aclRulesOf = slot('acl-rules', (site: Site, random): Entity[] => {
  const networkIds = networksOf(site).flatMap((lan) => (lan.vlanId === 20 ? lan.id : []));
  return [
    {
      name: 'Block telnet',
      action: 'BLOCK',
      protocolFilter: ['TCP'],
      destinationFilter: { type: 'PORTS', portFilter: [23] },
    },
    {
      name: 'Office to printers',
      action: 'ALLOW',
      ...(networkIds.length > 0 && { sourceFilter: { type: 'NETWORKS', networkIds } }),
      destinationFilter: { type: 'IP_ADDRESSES_OR_SUBNETS', ipAddressesOrSubnets: ['10.0.9.0/24'] },
    },
  ].map((rule) => ({
    type: 'IPV4',
    id: random.uuid(),
    enabled: true,
    ...rule,
    metadata: userDefined(),
  }));
});
