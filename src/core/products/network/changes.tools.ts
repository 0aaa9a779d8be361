import { writeTools } from '../../resources/write-tools.ts';
import { dnsPolicies, networks, vouchers, wifiBroadcasts } from './resources/connectivity.ts';
import { aclRules, firewallPolicies, firewallZones, trafficLists } from './resources/security.ts';
import { aclWriting } from './writing/acl.ts';
import { shapes } from './writing/common.ts';
import * as comparisons from './writing/comparisons.ts';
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
  ...writeTools(wifiBroadcasts, { ...wifiWriting, comparison: comparisons.wifi }),
  ...writeTools(networks, { ...networkWriting, comparison: comparisons.network }),
  ...writeTools(dnsPolicies, { ...dnsWriting, comparison: comparisons.dnsRecord }),
  ...writeTools(firewallZones, { ...zoneWriting, comparison: comparisons.zone }),
  ...writeTools(firewallPolicies, { ...policyWriting, comparison: comparisons.policy }),
  ...writeTools(firewallPolicies, { ...policyLogging, comparison: comparisons.policy }),
  ...writeTools(trafficLists, { ...trafficListWriting, comparison: comparisons.trafficList }),
  ...writeTools(aclRules, { ...aclWriting, comparison: comparisons.aclRule }),
  ...writeTools(vouchers, {
    shapes,
    remove: { description: 'Delete one hotspot voucher.', tags: ['revoke', 'cancel'] },
  }),
];
