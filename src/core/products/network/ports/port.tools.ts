// Cutting the power to one of a switch's ports, and seeing what was on it back.
import * as z from 'zod';
import { operationsOf } from '../../../resources/resource.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { follow, waitInputs, waitSeconds } from '../../../tool/follow.ts';
import { onlyStep, type Verification } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { classicCommand } from '../../../unifi/api-router.ts';
import { number } from '../../../unifi/decode/fields.ts';
import { listed } from '../../../util/choose.ts';
import { invalid } from '../../../util/errors.ts';
import { compact } from '../../../util/lists.ts';
import { clientWatcher, connectedClients } from '../clients/client-return.ts';
import { lockOutWarnings, siteClients } from '../clients/clients.ts';
import { dispatch, ordering, survey } from '../devices/device-commands.ts';
import { classicPulse, deviceWatcher } from '../devices/device-return.ts';
import {
  deviceInput,
  outageOf,
  requireOnline,
  siteDevices,
  withDependants,
} from '../devices/devices.ts';
import { onSite } from '../modules.ts';
import { devices } from '../devices/device.resource.ts';
import { labelOf, requireClassic } from '../site.ts';
import { MAY_LOSE_ACCESS } from '../warnings.ts';
import { feedingPort } from './feeding-port.ts';
import { checkPort, occupants, type Port, tierOfCycle } from './ports.ts';

const needs = { integration: '9.1', classic: true };

export const powerCyclePort = defineTool({
  ...onSite,
  name: 'power_cycle_port',
  tier: 'destructive',
  description:
    "Turn the PoE power of one of a switch's ports off and on. Given an access point and no port, it finds the port that feeds it. Where the classic API answers, the plan names what is on the port.",
  tags: ['reboot', 'restart', 'bounce', 'camera', 'phone', 'AP'],
  needs,
  operations: operationsOf(devices, 'POST', '/{id}/interfaces/ports/{id}/actions'),
  input: {
    device_id: deviceInput,
    port: z.int().positive().optional().describe("The port's number, if the device is a switch"),
    ...waitInputs,
    wait: waitInputs.wait.describe('Follow what is on the port until it is back'),
  },
  async plan({ device_id: query, port: given, ...waiting }, context) {
    const { device_id, index, notes } =
      given === undefined
        ? await feedingPort(context, query)
        : { device_id: query, index: given, notes: [] };
    const patience = waitSeconds(waiting);
    if (patience > 0) await requireClassic(context, 'following what is on a port');
    const { way, path, device, wiring } = await survey(context, device_id, 'cycling a port', needs);
    const { label: name, macAddress: mac } = device;
    const port = { device, index, title: `port ${index} of ${name}` };
    requireOnline(device);
    requirePort(port);
    const isUplink = checkPort(port);

    const clients = wiring ? (await siteClients(context)).filter((one) => one.connected) : [];
    const onPort = occupants(port, wiring ?? [], clients);
    const { plugged, behind, served } = onPort;
    const affected = [...behind, ...plugged, ...served].map(labelOf);
    if (patience > 0 && affected.length === 0) {
      throw invalid(
        `Nothing is known to be on ${port.title}, so there is nothing to wait for.`,
        'Leave --wait out. For a client that has dropped off, use `unifi client power-cycle`.',
      );
    }
    const step = ordering(
      `Power-cycle ${port.title}`,
      way,
      {
        integration: {
          method: 'POST',
          path: `${path}/interfaces/ports/${index}/actions`,
          body: { action: 'POWER_CYCLE' },
        },
        classic: classicCommand(context.site, 'devmgr', 'power-cycle', { mac, port_idx: index }),
      },
      { result: { name, mac, port: index }, onPort, patience },
    );
    // Not the clients further down, which come and go by the minute.
    const precondition = [...behind, ...plugged].map((one) => one.macAddress).sort();
    const warnings = compact(
      ...notes,
      isUplink && `It is the uplink of ${name}, ${MAY_LOSE_ACCESS}`,
      !wiring &&
        `Only the classic API says what is on a port. It may be an uplink, ${MAY_LOSE_ACCESS}`,
      wiring && !isUplink && affected.length === 0 && 'Nothing is known to be on that port.',
      affected.length > 0 && `These go down with it: ${affected.join(', ')}.`,
      ...lockOutWarnings(context, [...plugged, ...served]),
    );
    return {
      steps: [{ ...step, precondition }],
      warnings,
      ...tierOfCycle(isUplink, wiring && behind),
      outage: outageOf(isUplink ? withDependants([device], wiring ?? []) : behind, patience),
    };
  },
  apply: (plan, context) => dispatch(plan, context),
  async verify(plan, context) {
    const { onPort, patience } = onlyStep(plan).data;
    if (patience > 0) return follow(context, patience, portWatcher(onPort, context));
    return { status: 'accepted', detail: 'Add --wait to see what is on the port come back.' };
  },
  undo: 'The power comes back by itself.',
});

/** A switch keeps no record of a cycle, so the proof is that all on the port went and came back. */
function portWatcher({ powered, plugged }: ReturnType<typeof occupants>, context: SiteContext) {
  const clientLooks = plugged.map(clientWatcher);
  const deviceLooks = powered.map((device) => ({
    mac: device.macAddress,
    look: deviceWatcher(labelOf(device), classicPulse(device)),
  }));
  return async (): Promise<Verification> => {
    const all = powered.length > 0 ? await siteDevices(context) : [];
    const connected = plugged.length > 0 ? await connectedClients(context) : [];
    const seen = [
      ...deviceLooks.map(({ mac, look }) =>
        look(classicPulse(all.find((one) => one.macAddress === mac))),
      ),
      ...clientLooks.map((look) => look(connected)),
    ];
    const away = seen.find(({ status }) => status !== 'verified');
    return away ?? { status: 'verified', detail: seen.map(({ detail }) => detail).join(' ') };
  };
}

function requirePort({ device, index }: Port): void {
  const numbers = device.ports.flatMap(({ port_idx }) => number(port_idx) ?? []).map(String);
  if (numbers.includes(String(index))) return;
  throw invalid(
    `${device.label} has no port ${index}.`,
    numbers.length > 0
      ? `Its ports are ${listed(numbers, 64)}.`
      : 'It has no ports: name a switch.',
  );
}
