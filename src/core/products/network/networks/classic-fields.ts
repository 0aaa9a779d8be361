// A network as the classic API keeps it.
import {
  type FieldTable,
  numberField,
  switchField,
  textField,
  when,
} from '../../../resources/field-table.ts';
import { boolean, number, object, text } from '../../../unifi/decode/fields.ts';
import { isObject, type JsonObject } from '../../../util/values.ts';

/** The classic API keeps LANs, WANs and VPNs in one list. */
export const NETWORK_ROWS = '/rest/networkconf';

export const withPurpose = (purpose: string) => (row: JsonObject) => row.purpose === purpose;

export const isLan = ({ purpose }: JsonObject) =>
  ['corporate', 'guest', 'vlan-only'].includes(String(purpose));

export const isDefaultLan = (row: JsonObject) =>
  row.attr_hidden_id === 'LAN' || row.attr_no_delete === true;

const DHCP = 'ipv4Configuration.dhcpConfiguration';

const routed = {
  row: ({ purpose }: JsonObject) => purpose !== 'vlan-only',
  object: ({ ipv4Configuration }: JsonObject) => isObject(ipv4Configuration),
};

const servesDhcp = (row: JsonObject) => boolean(row.dhcpd_enabled) === true;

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
    [`${DHCP}.mode`]: {
      show: (row) => (servesDhcp(row) ? 'SERVER' : undefined),
      store: (mode) => ({ dhcpd_enabled: mode === 'SERVER' }),
    },
    ...when(
      { row: servesDhcp, object: () => true },
      {
        [`${DHCP}.ipAddressRange.start`]: textField('dhcpd_start'),
        [`${DHCP}.ipAddressRange.stop`]: textField('dhcpd_stop'),
        [`${DHCP}.leaseTimeSeconds`]: numberField('dhcpd_leasetime'),
      },
    ),
  }),
};
