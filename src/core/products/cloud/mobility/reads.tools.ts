import { window } from '../../../tool/inputs.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { getRecord, getRows } from '../account.ts';
import {
  deviceInput,
  findDevice,
  findWorkspace,
  mobilityTool,
  paged,
  workspaceInput,
  WORKSPACES,
} from './workspaces.ts';

const read = { ...mobilityTool, tier: 'read' as const };

export const listMobilityWorkspaces = defineTool({
  ...read,
  name: 'list_mobility_workspaces',
  description: 'List the Mobility workspaces that a cloud account belongs to.',
  input: {},
  run: async (_, context) => listOf(await getRows(context, WORKSPACES)),
});

export const listMobilityWorkspaceAdmins = defineTool({
  ...read,
  name: 'list_mobility_workspace_admins',
  description: "List a Mobility workspace's admins, and what each may do.",
  input: workspaceInput,
  async run({ workspace_id }, context) {
    const { ids, path } = await findWorkspace(context, workspace_id);
    return { ...ids, ...listOf(await getRows(context, `${path}/admins`)) };
  },
});

export const listMobilityDevices = defineTool({
  ...read,
  name: 'list_mobility_devices',
  description: "List a Mobility workspace's mobile routers.",
  input: { ...workspaceInput, ...window },
  async run(input, context) {
    const { ids, path } = await findWorkspace(context, input.workspace_id);
    return { ...ids, ...(await paged(context, `${path}/devices`, input)) };
  },
});

export const getMobilityDevice = defineTool({
  ...read,
  name: 'get_mobility_device',
  description: "Get a mobile router's signal, data usage, Wi-Fi, VPN and location.",
  input: deviceInput,
  run: async (input, context) => getRecord(context, (await findDevice(context, input)).path),
});

export const listMobilityDeviceClients = defineTool({
  ...read,
  name: 'list_mobility_device_clients',
  description: "List a mobile router's clients.",
  input: { ...deviceInput, ...window },
  async run(input, context) {
    const { ids, path } = await findDevice(context, input);
    return { ...ids, ...(await paged(context, `${path}/clients`, input)) };
  },
});
