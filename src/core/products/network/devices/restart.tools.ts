import { operationsOf } from '../../../resources/resource.ts';
import { follow, waitInputs, waitSeconds } from '../../../tool/follow.ts';
import { onlyStep } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { classicCommand } from '../../../unifi/api-router.ts';
import { EITHER_API, onSite } from '../modules.ts';
import { devices } from './device.resource.ts';
import { compact, WAY_BACK } from '../warnings.ts';
import { dispatch, lockoutWarnings, ordering, survey } from './device-commands.ts';
import { deviceWatcher, pulseOf } from './device-return.ts';
import { deviceInput, outageWarnings, requireOnline } from './devices.ts';

export const restartDevice = defineTool({
  ...onSite,
  name: 'restart_device',
  tier: 'destructive',
  description:
    'Restart a gateway, switch or access point. It is only accepted until wait sees the device back online.',
  tags: ['reboot', 'bounce', 'AP', 'hung', 'frozen'],
  needs: EITHER_API,
  operations: operationsOf(devices, 'POST', '/{id}/actions'),
  input: { device_id: deviceInput, ...waitInputs },
  async plan({ device_id, ...waiting }, context) {
    const found = await survey(context, device_id, 'restarting a device');
    const { way, path, device, wiring } = found;
    const { label: name, macAddress: mac } = device;
    requireOnline(device);
    const patience = waitSeconds(waiting);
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
        pulse: patience > 0 ? await pulseOf(found, context) : undefined,
      },
    );
    const outage = outageWarnings(device, wiring ?? []);
    const unknown = !wiring && outage.length === 0 && device.features.includes('switching');
    const caution = `Whatever is plugged into ${name} is cut off while it restarts, ${WAY_BACK}`;
    return {
      steps: [step],
      warnings: compact(...outage, unknown && caution, ...(await lockoutWarnings(found, context))),
    };
  },
  apply: (plan, context) => dispatch(plan, context),
  async verify(plan, context) {
    const { found, patience, pulse } = onlyStep(plan).data;
    if (!pulse) return { status: 'accepted', detail: 'Add --wait to see it back online.' };
    const look = deviceWatcher(found.device.label, pulse);
    return follow(context, patience, async () => look(await pulseOf(found, context)));
  },
  undo: 'A restart cannot be taken back.',
});
