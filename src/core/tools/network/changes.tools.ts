import { writeTools } from '../../resources/write-tools.ts';
import { dnsPolicies, networks, vouchers, wifiBroadcasts } from './resources/connectivity.ts';
import { aclRules, firewallPolicies, firewallZones, trafficLists } from './resources/security.ts';
import { aclWriting } from './writing/acl.ts';
import { shapes } from './writing/common.ts';
import { dnsWriting } from './writing/dns.ts';
import {
  policyLogging,
  policyWriting,
  trafficListWriting,
  zoneWriting,
} from './writing/firewall.ts';
import { networkWriting } from './writing/networks.ts';
import { wifiWriting } from './writing/wifi.ts';

export const changes = [
  ...writeTools(wifiBroadcasts, wifiWriting),
  ...writeTools(networks, networkWriting),
  ...writeTools(dnsPolicies, dnsWriting),
  ...writeTools(firewallZones, zoneWriting),
  ...writeTools(firewallPolicies, policyWriting),
  ...writeTools(firewallPolicies, policyLogging),
  ...writeTools(trafficLists, trafficListWriting),
  ...writeTools(aclRules, aclWriting),
  ...writeTools(vouchers, {
    shapes,
    remove: { description: 'Delete one hotspot voucher.', tags: ['revoke', 'cancel'] },
  }),
];
