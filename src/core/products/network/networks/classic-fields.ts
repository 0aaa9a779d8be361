// A network as the classic API keeps it.
import {
  behindSwitch,
  type FieldTable,
  numberedList,
  optionalList,
  optionalSwitch,
  optionalText,
  rewrittenFields,
  switchField,
  textField,
  when,
} from '../../../resources/field-table.ts';
import { alters, type DraftContext } from '../../../resources/write-spec.ts';
import { boolean, number, object, text } from '../../../unifi/decode/fields.ts';
import { isObject, type JsonObject } from '../../../util/values.ts';
import { DHCP, dhcpFields } from './dhcp-fields.ts';
import { delegatingWanGroup, ipv6Fields } from './ipv6-fields.ts';

/** The classic API keeps LANs, WANs and VPNs in one list. */
export const NETWORK_ROWS = '/rest/networkconf';

export const withPurpose = (purpose: string) => (row: JsonObject) => row.purpose === purpose;

export const isLan = ({ purpose }: JsonObject) =>
  ['corporate', 'guest', 'vlan-only'].includes(String(purpose));

export const isDefaultLan = (row: JsonObject) =>
  row.attr_hidden_id === 'LAN' || row.attr_no_delete === true;

const routed = {
  row: ({ purpose }: JsonObject) => purpose !== 'vlan-only',
  object: ({ ipv4Configuration }: JsonObject) => isObject(ipv4Configuration),
};

const subnetPart = (row: JsonObject, at: number) => text(row.ip_subnet)?.split('/')[at];

export const networkFields: FieldTable = {
  management: {
    show: (row) => (routed.row(row) ? 'GATEWAY' : 'UNMANAGED'),
    store: (_, network) => ({ purpose: routed.object(network) ? 'corporate' : 'vlan-only' }),
  },
  name: textField('name'),
  // Rows from before these switches existed lack them, and are on.
  enabled: switchField('enabled', true),
  vlanId: {
    show: (row) => (boolean(row.vlan_enabled) === false || !row.vlan ? 1 : number(row.vlan)),
    store: (vlan) => ({ vlan_enabled: vlan !== 1, ...(vlan !== 1 && { vlan }) }),
  },
  default: { show: isDefaultLan },
  ...when(routed, {
    isolationEnabled: {
      show: (row) => boolean(row.network_isolation_enabled) ?? row.purpose === 'guest',
      store: (on) => ({ network_isolation_enabled: on }),
    },
    internetAccessEnabled: switchField('internet_access_enabled', true),
    ipv4Configuration: {
      show: (row) => ({
        hostIpAddress: subnetPart(row, 0) ?? null,
        prefixLength: number(subnetPart(row, 1)),
      }),
      store(ip) {
        const { hostIpAddress, prefixLength } = object(ip);
        return hostIpAddress ? { ip_subnet: [hostIpAddress, prefixLength].join('/') } : {};
      },
    },
    cellularBackupEnabled: optionalSwitch('lte_lan_enabled'),
    mdnsForwardingEnabled: optionalSwitch('mdns_enabled'),
    zoneId: optionalText('firewall_zone_id'),
    'ipv4Configuration.autoScaleEnabled': optionalSwitch('auto_scale_enabled'),
    'ipv4Configuration.additionalHostIpSubnets': optionalList('ip_aliases'),
    ...dhcpFields,
    ...ipv6Fields,
  }),
  'dhcpGuarding.trustedDhcpServerIpAddresses': behindSwitch(
    'dhcpguard_enabled',
    numberedList('dhcpd_ip_', 3),
  ),
};

/** What a change needs in the classic row, beyond its own fields. */
export async function completeNetwork(
  wanted: JsonObject,
  { current, place, isAsked }: DraftContext,
): Promise<JsonObject> {
  const row = current?.stored ?? {};
  const change = { before: current?.shown, after: wanted };
  // While a preference is `auto`, the controller puts its own values back.
  const manual = (preference: string, path: string) =>
    (row[preference] ?? object(wanted.classic)[preference]) === 'auto' &&
    alters(change, path) &&
    !isAsked(`classic.${preference}`) && { [`classic.${preference}`]: 'manual' };
  // A bare new row does not route.
  const isNewlyRouted = routed.object(wanted) && !(current && routed.row(row));
  const routing = Object.entries({ 'classic.networkgroup': 'LAN', 'classic.is_nat': true }).filter(
    ([path]) => isNewlyRouted && !isAsked(path),
  );
  return {
    ...Object.fromEntries(routing),
    ...(await delegatingWanGroup(wanted, place)),
    ...rewrittenFields(networkFields, row, wanted),
    ...manual('setting_preference', DHCP),
    ...manual('ipv6_setting_preference', 'ipv6Configuration'),
  };
}
