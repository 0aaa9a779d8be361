import { toolCommand } from '../../cli/command.ts';
import { formatAge, formatBytes } from '../../cli/render/format.ts';
import { safe } from '../../cli/render/safe.ts';
import { object } from '../../core/unifi/decode/fields.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { amount, column, optional, state } from './columns.ts';

export const topics = {
  mobility: 'Work with UniFi Mobile Routers',
  'mobility workspace': 'Workspaces, which hold routers',
  'mobility admin': "A workspace's admins",
  'mobility device': 'Mobile routers',
  'mobility client': "A router's clients",
};

const ofWorkspace = { args: ['workspace_id'] };
const ofDevice = { args: ['device_id'], flagNames: { workspace_id: 'workspace' } };

const saying = (sentence: (router: string, sent: JsonObject) => string) => ({
  text: ({ device_name, payload_sent }: JsonObject) =>
    safe(sentence(String(device_name), object(payload_sent))),
});

/** Bytes and seconds in units that a person reads. */
function readable(router: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(router).map(([field, value]): [string, unknown] => {
      const [, name = field, unit] = /^(.*)_(bytes|seconds)$/.exec(field) ?? [];
      // The vendor writes "no limit" as -1.
      if (!unit || typeof value !== 'number' || value < 0) return [field, value];
      return [name, unit === 'bytes' ? formatBytes(value) : formatAge(value)];
    }),
  );
}

export default {
  'mobility workspace list': toolCommand({
    tool: 'list_mobility_workspaces',
    examples: [['List the workspaces', 'mobility workspace list']],
    view: {
      empty: 'No workspaces.',
      columns: [
        column('NAME', 'workspace_name'),
        state('STATUS', 'status'),
        column('OWNER', 'is_owner'),
        optional('ID', 'workspace_id'),
      ],
    },
  }),
  'mobility admin list': toolCommand({
    tool: 'list_mobility_workspace_admins',
    ...ofWorkspace,
    examples: [['See who can change the routers', 'mobility admin list "Field fleet"']],
    view: {
      empty: 'No admins.',
      columns: [
        'name',
        'email',
        state('STATUS', 'status'),
        column('ACCESS', 'permissions.umr'),
        column('OWNER', 'is_owner'),
      ],
    },
  }),
  'mobility device list': toolCommand({
    tool: 'list_mobility_devices',
    ...ofWorkspace,
    examples: [["List a workspace's routers", 'mobility device list "Field fleet"']],
    view: {
      empty: 'No routers.',
      columns: [
        'name',
        'model',
        state('STATE', 'state'),
        optional('FIRMWARE', 'firmware_version'),
        optional('MAC', 'mac_address'),
      ],
    },
  }),
  'mobility device get': toolCommand({
    tool: 'get_mobility_device',
    ...ofDevice,
    examples: [["Show a router's signal and data usage", 'mobility device get "Van 1"']],
    view: {
      text: async (router: JsonObject, screen) =>
        (await import('../../cli/render/details.ts')).details(readable(router), screen),
    },
  }),
  'mobility client list': toolCommand({
    tool: 'list_mobility_device_clients',
    ...ofDevice,
    examples: [["List a router's clients", 'mobility client list "Van 1"']],
    view: {
      empty: 'No clients.',
      columns: [
        'name',
        'type',
        state('STATUS', 'connection_status'),
        optional('IP', 'ip_address'),
        optional('MAC', 'mac'),
        { ...amount('WI-FI', 'wifi_experience', '%'), optional: true },
      ],
    },
  }),
  'mobility device update': toolCommand({
    tool: 'update_mobility_device',
    ...ofDevice,
    examples: [['Rename a router', 'mobility device update "Van 1" --name "North van"']],
    view: saying((router, { name }) => `Renamed ${router} to ${String(name)}.`),
  }),
  'mobility device update-network': toolCommand({
    tool: 'update_mobility_device_network',
    ...ofDevice,
    examples: [
      ['Move its LAN', 'mobility device update-network "Van 1" --host-address 192.168.50.1'],
    ],
    view: saying((router) => `Changed the LAN of ${router}.`),
  }),
  'mobility device update-wireless': toolCommand({
    tool: 'update_mobility_device_wireless',
    ...ofDevice,
    examples: [
      ['Type a new password at the prompt', 'mobility device update-wireless "Van 1" --ssid Crew'],
      [
        'Take it from the environment',
        'mobility device update-wireless "Van 1" --ssid Crew --password-env WIFI_PASSWORD',
      ],
    ],
    view: saying((router, { ssid }) => `Set the Wi-Fi of ${router} to ${String(ssid)}.`),
  }),
};
