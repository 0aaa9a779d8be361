// Routes and NAT rules refer to any row of `networkconf`, whatever its purpose.
import { defineResource } from '../../../resources/resource.ts';
import { text } from '../../../unifi/decode/fields.ts';
import { classicNamed } from '../classic-named.ts';
import { onSite } from '../site.ts';

export const gatewayInterfaces = defineResource({
  ...onSite,
  names: ['gateway_interface', 'gateway_interfaces'],
  nouns: ['gateway interface', 'gateway interfaces'],
  tags: ['route', 'NAT', 'VPN client'],
  classic: {
    path: '/rest/networkconf',
    only: ({ purpose }) => purpose !== 'vlan-only',
    show: (row) => ({
      ...classicNamed(row),
      purpose: text(row.purpose),
      subnet: text(row.ip_subnet),
    }),
  },
  list: { description: 'List the networks, WANs and VPNs that a route or a NAT rule can name.' },
});
