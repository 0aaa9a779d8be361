// The Integration API lists WANs by name. Their settings are the classic API's.
import { defineResource, objectName } from '../../../resources/resource.ts';
import { alters, type ObjectChange } from '../../../resources/write-spec.ts';
import { diffFields } from '../../../tool/diff.ts';
import { text } from '../../../unifi/decode/fields.ts';
import { listed } from '../../../util/choose.ts';
import { invalid } from '../../../util/errors.ts';
import { classicSchema } from '../classic-schema.ts';
import { onSite } from '../modules.ts';
import { MAY_LOSE_ACCESS } from '../warnings.ts';
import { NETWORK_ROWS, withPurpose } from './classic-fields.ts';
import { requireConnectionFields, useOwnDns, wanFlags } from './wan-flags.ts';

/** A controller stores these on a WAN, and may then detach it from the gateway. */
const LAN_FIELD =
  /^(networkgroup|purpose|ip_subnet|vlan|vlan_enabled|dhcpd(v6)?_.*|dhcp_relay_.*)$/;

export const wans = defineResource({
  ...onSite,
  names: ['wan', 'wans'],
  nouns: ['WAN', 'WANs'],
  tags: ['internet', 'uplink', 'interface'],
  fields: ['id', 'name', 'wan_networkgroup', 'wan_type', 'wan_failover_priority'],
  integration: { path: '/wans', since: '10', listOnly: true },
  classic: { path: NETWORK_ROWS, only: withPurpose('wan') },
  section: 'wans',
  naming: { names: ['name', 'wan_networkgroup', 'external_id'] },
  secrets: ['x_wan_password'],
  list: { description: "List a site's WAN interfaces." },
  get: { description: "Show one WAN's settings: connection type, DNS servers, VLAN and failover." },
  write: {
    classicSchema: () => classicSchema('networkconf'),
    flags: wanFlags,
    adjust: useOwnDns,
    check: requireConnectionFields,
    veto: refuseLanFields,
    risks: ({ before }) => [
      `${text(before?.name) ?? 'This WAN'} connects the site to the internet, ${MAY_LOSE_ACCESS}`,
    ],
    warnings: (change) =>
      alters(
        change,
        'enabled',
        'wan_type',
        'wan_ip',
        'wan_vlan',
        'wan_vlan_enabled',
        'wan_username',
        'x_wan_password',
      )
        ? ['The line reconnects, which interrupts all traffic that uses it.']
        : [],
    update: {
      description:
        "Change a WAN's connection (DHCP, static or PPPoE), DNS servers, VLAN or failover priority.",
      tags: ['PPPoE', 'static IP', 'ISP'],
    },
  },
});

/** An undo may put back what the controller itself held. */
function refuseLanFields({ before = {}, after = {}, undo }: ObjectChange): void {
  const fields = diffFields(before, after)
    .filter(({ field, to }) => LAN_FIELD.test(field) && to)
    .map(({ field }) => field);
  if (undo || fields.length === 0) return;
  throw invalid(
    `${objectName(before)} is a WAN, and setting ${listed(fields)} on it can detach it from the gateway.`,
    "Nothing was changed. A WAN's own fields begin with wan_: `unifi wan get` shows them.",
  );
}
