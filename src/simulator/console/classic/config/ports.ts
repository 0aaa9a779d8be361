// Port profiles, and what is configured on a device: its ports, its radios and the rest.
import { slot } from '../../../state/slot.ts';
import type { Device, Site } from '../../../state/types.ts';
import type { Fields } from '../../network/collections.ts';
import { type Collection, refusal, requireRows } from './collection.ts';
import { lanIdOnVlan, networkConfs } from './networks.ts';
import { itemsIn, objectIn, ownRows } from './rows.ts';
import { isServerOwned, validate } from './validate.ts';

const FORWARD: Record<string, string> = { auto: 'all', block_all: 'native', custom: 'customize' };

/** For a profile and a port's own override alike. */
function admitPort(port: Fields, site: Site): void {
  const { native_networkconf_id, voice_networkconf_id, excluded_networkconf_ids } = port;
  requireRows(
    [native_networkconf_id, voice_networkconf_id, ...itemsIn(excluded_networkconf_ids)],
    networkConfs.store.list(site),
  );
  const forward = FORWARD[String(port.tagged_vlan_mgmt)];
  if (forward && port.forward !== 'disabled') port.forward = forward;
}

const portProfilesOf = slot('port-profiles', (site: Site, random) =>
  [
    { name: 'Desk', vlan: 20, forward: 'native', tagged_vlan_mgmt: 'block_all' },
    { name: 'Access point', vlan: 1, forward: 'all', tagged_vlan_mgmt: 'auto' },
  ].map(({ vlan, ...profile }) => ({
    _id: random.hex(24),
    ...profile,
    native_networkconf_id: lanIdOnVlan(site, vlan) ?? '',
    poe_mode: 'auto',
    op_mode: 'switch',
    autoneg: true,
  })),
);

export const portProfiles: Collection = {
  name: 'portconf',
  store: ownRows(portProfilesOf),
  required: ['name'],
  admit: admitPort,
};

/** What has been written to each device, by its UUID. */
export const deviceSettingsOf = slot<Site, Record<string, Fields>>('device-settings', () => ({}));

const radio = (name: string, band: string, ht: number) => ({
  name,
  radio: band,
  channel: 'auto',
  ht,
  tx_power_mode: 'auto',
  min_rssi_enabled: false,
  min_txpower: 6,
  max_txpower: 22,
  nss: 2,
});

/** The part of a device's row that is configuration. */
export const deviceSettings = (site: Site, device: Device): Fields => ({
  port_overrides: [],
  ...(device.kind === 'ap' && {
    radio_table: [radio('wifi0', 'ng', 20), radio('wifi1', 'na', 40)],
  }),
  ...deviceSettingsOf(site)[device.id],
});

/** Merges top-level fields, so `port_overrides` and `radio_table` are each replaced whole. */
export function configureDevice(site: Site, device: Device, sent: Fields): void {
  if (Object.keys(sent).some((field) => field !== '_id' && isServerOwned('device', field))) {
    throw refusal('InvalidPayload', "A device's status cannot be written");
  }
  validate('device', sent);
  requireRows([sent.mgmt_network_id], networkConfs.store.list(site));
  for (const port of itemsIn(sent.port_overrides).map(objectIn)) {
    if (!(Number(port.port_idx) <= device.ports)) throw refusal('InvalidPayload', 'No such port');
    requireRows([port.portconf_id], portProfilesOf(site));
    admitPort(port, site);
  }
  const { _id, name, disabled, ...others } = sent;
  if (typeof name === 'string') device.name = name;
  if (typeof disabled === 'boolean') device.disabled = disabled;
  deviceSettingsOf(site)[device.id] = { ...deviceSettingsOf(site)[device.id], ...others };
}
