import { flag } from '../../../resources/edits.ts';
import { defineResource } from '../../../resources/resource.ts';
import { alters, type EditedObject, type ObjectChange } from '../../../resources/write-spec.ts';
import { dropsClients, type PlanWarning } from '../../../tool/warnings.ts';
import { object, objects } from '../../../unifi/decode/fields.ts';
import { invalid } from '../../../util/errors.ts';
import { compact } from '../../../util/lists.ts';
import type { JsonObject } from '../../../util/values.ts';
import { classicSchema } from '../classic-schema.ts';
import { name, text, yesNo } from '../flags.ts';
import { onSite } from '../site.ts';
import { changesTraffic, portTitle, uplinkRisks } from './port-risks.ts';
import {
  isDisabled,
  NETWORK_SETS,
  networkReferences,
  portFlags,
  withMatchingForward,
} from './port-settings.ts';
import { devicesWithWiring, PORT_READINGS, portReadings, withNeighbours } from './port-status.ts';

/** What Network's own interface writes to disable a port. */
const DISABLED = {
  forward: 'disabled',
  native_networkconf_id: '',
  tagged_vlan_mgmt: 'block_all',
  port_security_enabled: true,
  port_security_mac_address: [],
};

const VLAN_FIELDS = ['native_networkconf_id', 'tagged_vlan_mgmt', 'excluded_networkconf_ids'];

const removing = (fields: string[]) => Object.fromEntries(fields.map((field) => [field, null]));

function switching(enabled: boolean, port: JsonObject): JsonObject {
  if (enabled !== isDisabled(port)) return {};
  return enabled ? removing(Object.keys(DISABLED)) : { ...DISABLED, portconf_id: null };
}

/** A profile takes the place of the port's own VLANs and PoE mode. */
function assigning(profile: string): JsonObject {
  if (profile.toLowerCase() === 'none') return { portconf_id: null };
  return { portconf_id: profile, ...removing([...VLAN_FIELDS, 'forward', 'poe_mode']) };
}

/** Refuses settings that the controller would store and then ignore. */
function adjust(edited: EditedObject): JsonObject {
  const { wanted, current, gives } = edited;
  const title = `Port ${portTitle(current?.shown ?? {})}`;
  const sets = (field: string) => gives(field) && Boolean(wanted[field]);
  if (isDisabled(wanted) && (sets('native_networkconf_id') || sets('portconf_id'))) {
    throw invalid(`${title} is disabled, so it carries no network.`, 'Add --enabled.');
  }
  if (wanted.portconf_id && VLAN_FIELDS.some(sets)) {
    throw invalid(
      `${title} takes its networks from a port profile.`,
      'Choose another with --profile, or add --profile none to set them on the port itself.',
    );
  }
  if (
    sets('poe_mode') &&
    wanted.poe_mode !== 'off' &&
    object(current?.shown.status).port_poe === false
  ) {
    throw invalid(`${title} cannot supply PoE.`, 'See which ports can with `unifi port list`.');
  }
  return withMatchingForward(edited);
}

function warnings(change: ObjectChange): PlanWarning[] {
  const { before = {}, after = {}, undo } = change;
  const isOnDefaults = !after.portconf_id && after.native_networkconf_id === undefined;
  const stops = after.poe_mode === 'off' && Boolean(before.poe_watts);
  return compact(
    before.up === true &&
      (stops || isDisabled(after)) &&
      dropsClients('Whatever is on the port is cut off.'),
    !undo &&
      isOnDefaults &&
      (isDisabled(before) || Boolean(before.portconf_id)) &&
      'The port goes to the default network. Choose another with --network or --profile.',
    isDisabled(after) &&
      !isDisabled(before) &&
      'Disabling a port clears its networks. `unifi undo` restores them, and --enabled does not.',
    alters(change, 'poe_mode') &&
      after.poe_mode === 'pasv24' &&
      'Passive PoE is always on, and can damage equipment that is not made for it.',
  );
}

export const ports = defineResource({
  ...onSite,
  names: ['port', 'ports'],
  nouns: ['port', 'ports'],
  tags: ['switch port', 'ethernet', 'VLAN', 'PoE', 'link speed', 'cable'],
  classic: { path: '/stat/device', rows: devicesWithWiring, derive: portReadings },
  embedded: {
    list: 'port_overrides',
    key: 'port_idx',
    slots: (device) => objects(device.port_table),
  },
  argument: 'port',
  section: 'ports',
  key: ({ device_name, port_idx }) => [device_name, port_idx],
  references: { ...networkReferences, portconf_id: 'port_profiles' },
  sets: [...NETWORK_SETS, 'port_security_mac_address'],
  fields: ['device_name', 'port_idx', 'name', ...PORT_READINGS],
  list: {
    description:
      "List the ports of a site's switches and gateway, or of one device: link, speed, VLAN, PoE draw against the budget, errors and what is plugged in.",
  },
  get: { description: "Show one switch port's settings, with its counters under status." },
  complete: withNeighbours,
  write: {
    classicSchema: async () => (await classicSchema('device')).fields?.port_overrides?.items ?? {},
    // In this order, so that a port can be enabled and given a network at once.
    flags: {
      enabled: flag(yesNo('Turn the port on or off'), switching),
      profile: flag(text('A port profile, by name, or none'), assigning),
      ...portFlags,
      name,
    },
    readOnly: PORT_READINGS,
    adjust,
    check(after, before) {
      if (after.port_idx === before?.port_idx) return;
      throw invalid("A port's number cannot be changed.", 'Name the other port instead.');
    },
    risks: (change) => (changesTraffic(change) ? uplinkRisks(change.before ?? {}) : []),
    warnings,
    update: {
      description:
        "Change one switch port's VLAN, profile, PoE or name, or disable it. Every other port stays as it is.",
      tags: ['shut down', 'native', 'untagged', 'trunk', 'access port'],
    },
  },
});
