// Cycling the port of a client, with an account of what else goes down with it.
import { onlyStep } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { classicCommand } from '../../../unifi/api-router.ts';
import { UnifiError } from '../../../util/errors.ts';
import { absenceOf, clientWaitInputs, followClient } from '../clients/client-return.ts';
import { clientInput, lockOutWarnings, type SiteClient, siteClients } from '../clients/clients.ts';
import { outageOf, type SiteDevice, siteDevices, withDependants } from '../devices/devices.ts';
import {
  type Addressed,
  chooseAddressed,
  classicOnly,
  labelOf,
  onSite,
  requireClassic,
  send,
  sending,
} from '../site.ts';
import { checkPort, occupants, type Port, tierOfCycle } from './ports.ts';

export const powerCycleClient = defineTool({
  ...onSite,
  name: 'power_cycle_client',
  tier: 'destructive',
  description:
    "Find a wired client's switch port, and turn its PoE power off and on. The plan names everything else on that port. For a client that has dropped off, it uses the port where it was last seen.",
  tags: ['PoE', 'reboot', 'restart', 'hung', 'frozen', 'camera', 'phone', 'till'],
  ...classicOnly,
  input: { query: clientInput, ...clientWaitInputs },
  async plan({ query, ...waiting }, context) {
    await requireClassic(context, "finding a client's switch port");
    const [clients, devices] = await Promise.all([siteClients(context), siteDevices(context)]);
    const client = await chooseAddressed(context, 'client', clients, query);
    const port = portOf(client, devices);
    const isUplink = checkPort(port);
    const others = clients.filter((one) => one.connected && one.macAddress !== client.macAddress);
    const { plugged, behind, served } = occupants(port, devices, others);
    const affected = [...behind, ...plugged, ...served];

    const { label: name, macAddress: mac } = client;
    const { device, index } = port;
    const result = { name, mac, switch: device.label, switch_mac: device.macAddress, port: index };
    const fields = { mac: device.macAddress, port_idx: index };
    const request = classicCommand(context.site, 'devmgr', 'power-cycle', fields);
    const data = { result, absence: absenceOf(client, waiting) };
    const step = {
      ...sending(`Power-cycle ${port.title}, for ${name}`, name, request, data),
      // Not the clients further down, which come and go by the minute.
      precondition: [...behind, ...plugged].map(({ macAddress }) => macAddress).sort(),
    };
    const warnings = [
      !client.connected && `${name} is not connected. This is the port where it was last seen.`,
      isUplink && `It is the uplink of ${device.label}, so you may lose access to the controller.`,
      affected.length > 0 && `These go down with it: ${affected.map(labelOf).join(', ')}.`,
      ...lockOutWarnings(context, [client, ...plugged, ...served]),
    ];
    const also_on_port = affected.map((one) => ({
      kind: 'features' in one ? 'device' : 'client',
      name: one.name,
      mac: one.macAddress,
    }));
    return {
      steps: [step],
      warnings: warnings.filter((warning) => warning !== false),
      outage: outageOf(
        isUplink ? withDependants([device], devices) : behind,
        data.absence.patience,
      ),
      preview: { also_on_port },
      ...tierOfCycle(isUplink, behind),
    };
  },
  apply: (plan, context) => send(plan, context),
  verify: (plan, context) => followClient(onlyStep(plan).data.absence, context),
  undo: 'The power comes back by itself.',
});

function portOf(client: Addressed<SiteClient>, devices: SiteDevice[]): Port {
  const { label, type, uplinkMacAddress: macAddress, uplinkPortIdx: index } = client;
  if (type === 'WIRELESS') {
    throw new UnifiError('unsupported', `${label} is on Wi-Fi, so it has no port to cycle.`, {
      hint: 'Use `unifi client reconnect`, or restart its access point.',
    });
  }
  const device = devices.find((candidate) => candidate.macAddress === macAddress);
  if (!device || typeof macAddress !== 'string' || typeof index !== 'number') {
    throw new UnifiError('unsupported', `The controller does not know which port ${label} is on.`, {
      hint: 'If you do, use `unifi device power-cycle SWITCH --port N`.',
    });
  }
  const title = `port ${index} of ${labelOf(device)}`;
  return { device: { ...device, macAddress, label: labelOf(device) }, index, title };
}
