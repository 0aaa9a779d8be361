// A site's settings, by the controller's own keys.
import { hasLabelScope } from '../../../auth/principal.ts';
import { flag } from '../../../resources/edits.ts';
import type { Place } from '../../../resources/place.ts';
import { defineResource } from '../../../resources/resource.ts';
import { alters, type EditedObject, type ObjectChange } from '../../../resources/write-spec.ts';
import { oneLine, secret } from '../../../tool/inputs.ts';
import { dropsClients, type PlanWarning } from '../../../tool/warnings.ts';
import { invalid, UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { classicSchema } from '../classic-schema.ts';
import { text } from '../flags.ts';
import { onSite } from '../site.ts';
import { SETTING_TOPICS } from './topics.ts';

/** Every site's URL serves these, but they belong to the whole controller. */
const isControllerWide = (key: unknown) => String(key).startsWith('super_');

function denial(key: string, { principal }: Place): UnifiError | undefined {
  if (!isControllerWide(key) || !hasLabelScope(principal.scope)) return undefined;
  return new UnifiError(
    'forbidden',
    `${key} belongs to the whole controller, and this token is limited to some sites.`,
    { hint: 'Use a token that has no labels.' },
  );
}

/** `--set` refuses secrets, so the usual ones have flags. */
const CREDENTIALS = {
  ssh_username: {
    field: 'x_ssh_username',
    keys: ['mgmt', 'super_mgmt'],
    what: "Devices' SSH user",
  },
  ssh_password: {
    field: 'x_ssh_password',
    keys: ['mgmt', 'super_mgmt'],
    what: "Devices' SSH password",
  },
  community: { field: 'community', keys: ['snmp'], what: 'The SNMP community' },
  password: {
    field: 'x_password',
    keys: ['snmp', 'guest_access', 'super_smtp'],
    what: 'The password',
  },
  secret: { field: 'x_secret', keys: ['radius'], what: 'The shared secret' },
};

const flags = Object.fromEntries(
  Object.entries(CREDENTIALS).map(([name, { field, keys, what }]) => {
    const description = `${what} (for ${keys.join(', ')})`;
    const schema =
      name === 'ssh_username' ? text(description) : secret(description, oneLine.min(1));
    return [name, flag(schema, field)];
  }),
);

function refuseMisplacedCredential({ before, input }: ObjectChange): void {
  const key = String(before?.key);
  for (const [name, { keys }] of Object.entries(CREDENTIALS)) {
    if (input[name] === undefined || keys.includes(key)) continue;
    throw invalid(`The setting ${key} has no ${name}.`, `That belongs to ${keys.join(', ')}.`);
  }
}

/** By key: a preference, and the fields that the controller ignores while it is `auto`. */
const PREFERENCES: Record<string, [preference: string, governed: RegExp]> = {
  ntp: ['setting_preference', /^ntp_server_/],
  usg: ['timeout_setting_preference', /^(tcp|udp|icmp|other)_(\w+_)?timeout$/],
  super_mgmt: ['data_retention_setting_preference', /^data_retention_time_/],
};

function withManualPreference({ wanted, current, gives }: EditedObject): JsonObject {
  const [preference, governed] = PREFERENCES[current?.id ?? ''] ?? [];
  if (!preference || gives(preference)) return wanted;
  const isOverridden = Object.keys(wanted).some((field) => governed?.test(field) && gives(field));
  return isOverridden ? { ...wanted, [preference]: 'manual' } : wanted;
}

function risks({ before }: ObjectChange): string[] {
  if (before?.key !== 'connectivity') return [];
  return ['This changes the wireless mesh. Access points with no cable may lose their uplink.'];
}

function warnings(change: ObjectChange): PlanWarning[] {
  const key = change.before?.key;
  return [
    isControllerWide(key) && 'This setting applies to every site on the controller.',
    alters(change, 'override_inform_host', 'override_inform_host_location', 'hostname') &&
      isControllerWide(key) &&
      'Devices may be told a new inform host. Any that cannot reach it will go offline.',
    key === 'country' &&
      dropsClients(
        'Clients are disconnected while the radios restart, on the channels that the new country allows.',
      ),
  ].filter((warning) => warning !== false);
}

export const settings = defineResource({
  ...onSite,
  names: ['setting', 'settings'],
  nouns: ['setting', 'settings'],
  tags: ['site', 'NTP', 'syslog', 'SNMP', 'SSH', 'UPnP', 'IPS', 'IDS', 'portal', 'mesh', 'country'],
  classic: {
    path: '/get/setting',
    derive: ({ key }) => ({ about: SETTING_TOPICS.get(String(key)) ?? null }),
  },
  singleton: {
    key: 'key',
    updatePath: '/set/setting',
    knownKeys: () => Promise.resolve([...SETTING_TOPICS.keys()]),
    denial,
  },
  argument: 'key',
  section: 'settings',
  references: {
    radiusprofile_id: 'radius_profiles',
    dot1x_fallback_networkconf_id: 'networks',
    network_ids: 'networks',
    excluded_network_ids: 'networks',
  },
  sets: ['network_ids', 'excluded_network_ids', 'enabled_categories', 'enabled_networks'],
  secrets: [...Object.values(CREDENTIALS).map(({ field }) => field), 'x_mesh_psk', 'x_element_psk'],
  fields: ['key', 'about'],
  list: { description: "List a site's settings by key, such as ntp, rsyslogd, snmp and mgmt." },
  get: { description: "Show the fields of one of a site's settings." },
  write: {
    classicSchema: () => classicSchema('setting'),
    readOnly: ['about'],
    flags,
    adjust: withManualPreference,
    veto: refuseMisplacedCredential,
    risks,
    warnings,
    update: {
      description:
        "Change one of a site's settings: time servers, syslog, SNMP, device SSH, automatic upgrades or backups, intrusion prevention, UPnP or the guest portal. Its other fields are kept.",
    },
  },
});
