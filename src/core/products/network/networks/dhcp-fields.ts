// A network's DHCP server or relay, as the classic API keeps it.
import {
  behindSwitch,
  type FieldTable,
  numberedList,
  numberField,
  optionalList,
  optionalSwitch,
  optionalText,
  textField,
  when,
} from '../../../resources/field-table.ts';
import { boolean, object, text } from '../../../unifi/decode/fields.ts';
import { valueAt } from '../../../util/fields.ts';
import type { JsonObject } from '../../../util/values.ts';

export const DHCP = 'ipv4Configuration.dhcpConfiguration';

export const dhcpOf = (network?: JsonObject) => object(valueAt(network, DHCP));

function modeOf(row: JsonObject) {
  if (boolean(row.dhcpd_enabled)) return 'SERVER';
  return boolean(row.dhcp_relay_enabled) ? 'RELAY' : undefined;
}

const inMode = (mode: string) => ({
  row: (row: JsonObject) => modeOf(row) === mode,
  object: (network: JsonObject) => dhcpOf(network).mode === mode,
});

export const dhcpFields: FieldTable = {
  [`${DHCP}.mode`]: {
    show: modeOf,
    store: (mode) => ({
      dhcpd_enabled: mode === 'SERVER',
      ...(mode === 'RELAY' && { dhcp_relay_enabled: true }),
    }),
    blanks: () => ({ dhcp_relay_enabled: false }),
  },
  ...when(inMode('RELAY'), {
    [`${DHCP}.dhcpServerIpAddresses`]: optionalList('dhcp_relay_servers'),
  }),
  ...when(inMode('SERVER'), {
    [`${DHCP}.ipAddressRange.start`]: textField('dhcpd_start'),
    [`${DHCP}.ipAddressRange.stop`]: textField('dhcpd_stop'),
    [`${DHCP}.leaseTimeSeconds`]: numberField('dhcpd_leasetime'),
    [`${DHCP}.pingConflictDetectionEnabled`]: optionalSwitch('dhcpd_conflict_checking'),
    [`${DHCP}.domainName`]: optionalText('domain_name'),
    [`${DHCP}.dnsServerIpAddressesOverride`]: behindSwitch(
      'dhcpd_dns_enabled',
      numberedList('dhcpd_dns_', 4),
    ),
    [`${DHCP}.ntpServerIpAddresses`]: behindSwitch(
      'dhcpd_ntp_enabled',
      numberedList('dhcpd_ntp_', 2),
    ),
    [`${DHCP}.winsServerIpAddresses`]: behindSwitch(
      'dhcpd_wins_enabled',
      numberedList('dhcpd_wins_', 2),
    ),
    [`${DHCP}.gatewayIpAddressOverride`]: behindSwitch(
      'dhcpd_gateway_enabled',
      optionalText('dhcpd_gateway'),
    ),
    [`${DHCP}.timeOffsetSeconds`]: behindSwitch(
      'dhcpd_time_offset_enabled',
      numberField('dhcpd_time_offset'),
    ),
    [`${DHCP}.option43Value`]: optionalText('dhcpd_unifi_controller'),
    [`${DHCP}.tftpServerAddress`]: optionalText('dhcpd_tftp_server'),
    [`${DHCP}.wpadUrl`]: optionalText('dhcpd_wpad_url'),
    [`${DHCP}.pxeConfiguration`]: behindSwitch('dhcpd_boot_enabled', {
      show: (row) => ({
        serverIpAddress: text(row.dhcpd_boot_server),
        filename: text(row.dhcpd_boot_filename),
      }),
      store: (pxe) => ({
        dhcpd_boot_server: object(pxe).serverIpAddress ?? undefined,
        dhcpd_boot_filename: object(pxe).filename ?? undefined,
      }),
    }),
  }),
};
