// Restarting a device, and cutting the power to one of its ports.
import * as z from 'zod';
import { listed } from '../../choose.ts';
import { invalid } from '../../errors.ts';
import type { SiteContext } from '../../pipeline/context.ts';
import { onlyStep, type Verification } from '../../pipeline/plan.ts';
import { defineTool } from '../../pipeline/tool.ts';
import { openCollection } from '../../resources/collection.ts';
import { undoable } from '../../undo/reversal.ts';
import { number, object } from '../../unifi/decode/fields.ts';
import { follow, patienceOf, waitInputs } from '../../unifi/follow.ts';
import { backedBy } from '../../unifi/needs.ts';
import { classicCommand } from '../../unifi/ways-in.ts';
import { lockOutWarnings, siteClients } from '../classic/clients.ts';
import { deviceInput, outageWarnings, requireOnline, rereadDevice } from '../classic/devices.ts';
import { checkPort, occupants, type Port } from '../classic/ports.ts';
import { labelOf } from '../classic/site.ts';
import { dispatch, ordering, strandedBy, type Survey, survey } from './orders.ts';
import { EITHER_API, onSite } from './resources/common.ts';
import { devices } from './resources/inventory.ts';
import { said, WAY_BACK } from './warnings.ts';

const DEVICE = '/v1/sites/{id}/devices/{id}';

const restart = defineTool({
  ...onSite,
  name: 'restart_device',
  tier: 'destructive',
  description:
    'Restart a gateway, switch or access point. It is only accepted until wait sees the device back online.',
  tags: ['reboot', 'bounce', 'AP', 'hung', 'frozen'],
  input: { device_id: deviceInput, ...waitInputs },
  async plan({ device_id, ...waiting }, context) {
    const found = await survey(context, device_id, 'restarting a device');
    const { way, path, device, wiring } = found;
    const { label: name, macAddress: mac } = device;
    requireOnline(device);
    const patience = patienceOf(waiting);
    const step = ordering(
      `Restart ${name}`,
      way,
      {
        integration: { method: 'POST', path: `${path}/actions`, body: { action: 'RESTART' } },
        classic: classicCommand(context.site, 'devmgr', 'restart', { mac, reboot_type: 'soft' }),
      },
      {
        result: { name, mac },
        found,
        patience,
        uptime: patience > 0 ? (await pulseOf(found, context)).uptime : null,
      },
    );
    const outage = outageWarnings(device, wiring ?? []);
    const unknown = !wiring && outage.length === 0 && device.features.includes('switching');
    const caution = `Whatever is plugged into ${name} is cut off while it restarts, ${WAY_BACK}`;
    return {
      steps: [step],
      warnings: said(...outage, unknown && caution, ...(await strandedBy(found, context))),
    };
  },
  apply: (plan, context) => dispatch(plan, context),
  async verify(plan, context) {
    const { found, patience, uptime } = onlyStep(plan).data;
    if (patience === 0) return { status: 'accepted', detail: 'Add --wait to see it back online.' };
    return follow(context, patience, watcher(found, uptime, context));
  },
});

export const restartDevice = undoable(
  backedBy({ needs: EITHER_API, operations: [`POST ${DEVICE}/actions`] }, restart),
  'A restart cannot be taken back.',
);

async function pulseOf({ way, path, device }: Survey, context: SiteContext) {
  if (way === 'classic') {
    const { state, uptimeSec } = await rereadDevice(context, device.macAddress);
    return { state, uptime: number(uptimeSec) };
  }
  const collection = await openCollection(devices, context, way);
  const { state } = await collection.send({ path });
  if (state !== 'ONLINE') return { state, uptime: null };
  const statistics = object(await collection.send({ path: `${path}/statistics/latest` }));
  return { state, uptime: number(statistics.uptimeSec) };
}

/** A device stays online for a while after the command, so being online proves nothing. */
function watcher(found: Survey, uptimeBefore: number | null, context: SiteContext) {
  const { label } = found.device;
  let wentAway = false;
  return async (): Promise<Verification> => {
    const { state, uptime } = await pulseOf(found, context);
    if (state !== 'ONLINE') {
      wentAway = true;
      return { status: 'accepted', detail: `${label} is not back yet.` };
    }
    return wentAway || (uptime !== null && uptimeBefore !== null && uptime < uptimeBefore)
      ? { status: 'verified', detail: `${label} is back online.` }
      : { status: 'accepted', detail: `${label} has not been seen to restart.` };
  };
}

const powerCycle = defineTool({
  ...onSite,
  name: 'power_cycle_port',
  tier: 'destructive',
  description:
    "Turn the PoE power of one of a switch's ports off and on. Where the classic API answers, the plan names what is on the port.",
  tags: ['reboot', 'restart', 'bounce', 'camera', 'phone', 'AP'],
  input: { device_id: deviceInput, port: z.int().positive().describe("The port's number") },
  async plan({ device_id, port: index }, context) {
    const { way, path, device, wiring } = await survey(context, device_id, 'cycling a port');
    const { label: name, macAddress: mac } = device;
    const port = { device, index, title: `port ${index} of ${name}` };
    requireOnline(device);
    requirePort(port);
    const isUplink = checkPort(port);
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
      { result: { name, mac, port: index } },
    );
    if (!wiring) {
      const blind = `Only the classic API says what is on a port. It may be an uplink, ${WAY_BACK}`;
      return { steps: [step], warnings: [blind] };
    }
    const clients = (await siteClients(context)).filter(({ connected }) => connected);
    const { plugged, behind, served } = occupants(port, wiring, clients);
    const affected = [...behind, ...plugged, ...served].map(labelOf);
    return {
      // Not the clients further down, which come and go by the minute.
      steps: [
        { ...step, precondition: [...behind, ...plugged].map((one) => one.macAddress).sort() },
      ],
      warnings: said(
        isUplink && `It is the uplink of ${name}, ${WAY_BACK}`,
        affected.length > 0
          ? `These go down with it: ${affected.join(', ')}.`
          : 'Nothing is known to be on that port.',
        ...lockOutWarnings(context, [...plugged, ...served]),
      ),
    };
  },
  apply: (plan, context) => dispatch(plan, context),
  verify: () =>
    Promise.resolve<Verification>({
      status: 'accepted',
      detail: 'A switch keeps no record of it to read back.',
    }),
});

export const powerCyclePort = undoable(
  backedBy(
    { needs: EITHER_API, operations: [`POST ${DEVICE}/interfaces/ports/{id}/actions`] },
    powerCycle,
  ),
  'The power comes back by itself.',
);

function requirePort({ device, index }: Port): void {
  const numbers = device.ports.map(({ port_idx }) => String(port_idx));
  if (numbers.includes(String(index))) return;
  throw invalid(
    `${device.label} has no port ${index}.`,
    numbers.length > 0
      ? `Its ports are ${listed(numbers, 64)}.`
      : 'It has no ports: name a switch.',
  );
}
