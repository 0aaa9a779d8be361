import * as z from 'zod';
import type { SiteContext } from '../../../tool/context.ts';
import { dropsClients, warningFields } from '../../../tool/warnings.ts';
import { hasCode, invalid } from '../../../util/errors.ts';
import { operationsOf } from '../../../resources/resource.ts';
import { follow, waitInputs, waitSeconds } from '../../../tool/follow.ts';
import type { Verification } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { classicCommand } from '../../../unifi/api-router.ts';
import { DEVICE_ROLES } from '../../../unifi/role.ts';
import { compact } from '../../../util/lists.ts';
import { EITHER_API, onSite } from '../modules.ts';
import { devices } from './device.resource.ts';
import { MAY_LOSE_ACCESS } from '../warnings.ts';
import {
  type DeviceSurvey,
  dispatch,
  lockoutWarnings,
  ordering,
  survey,
} from './device-commands.ts';
import { deviceWatcher, pulseOf } from './device-return.ts';
import { deviceInput, outageOf, outageWarnings, requireOnline, withDependants } from './devices.ts';

export const restartDevice = defineTool({
  ...onSite,
  name: 'restart_device',
  tier: 'destructive',
  description:
    'Restart a gateway, switch or access point, or several. It is only accepted until wait sees the device back online.',
  tags: ['reboot', 'bounce', 'AP', 'hung', 'frozen'],
  needs: EITHER_API,
  operations: operationsOf(devices, 'POST', '/{id}/actions'),
  input: {
    device_id: deviceInput,
    more_devices: z
      .array(z.string().trim().min(1))
      .optional()
      .meta({ description: 'More devices to restart with it', format: 'phrases' }),
    ...waitInputs,
  },
  async plan({ device_id, more_devices = [], ...waiting }, context) {
    const surveys = await surveyAll(context, [device_id, ...more_devices]);
    const patience = waitSeconds(waiting);
    const plans = await Promise.all(surveys.map((found) => planRestart(found, patience, context)));
    return {
      steps: plans.map(({ step }) => step),
      ...warningFields(plans.flatMap(({ warnings }) => warnings)),
      outage: outageOf(
        surveys.flatMap(({ device, wiring = [] }) => withDependants([device], wiring)),
        patience,
      ),
      // A helpdesk token may restart access points only.
      ...(surveys.some(({ device }) => device.role !== 'ap') && { tier: 'destructive' as const }),
    };
  },
  async apply({ steps }, context) {
    const told = [];
    for (const step of steps) told.push(await dispatch({ steps: [step] }, context));
    const [only] = told;
    if (only && told.length === 1) return only;
    return { name: told.map(({ name }) => name).join(', '), devices: told };
  },
  async verify({ steps }, context): Promise<Verification> {
    const returns = steps.map(
      async ({ data: { found, patience, pulse } }): Promise<Verification> => {
        if (!pulse) return { status: 'accepted', detail: 'Add --wait to see it back online.' };
        const look = deviceWatcher(found.device.label, pulse);
        return follow(context, patience, async () => look(await pulseOf(found, context)));
      },
    );
    const all = await Promise.all(returns);
    const status = (all.find((one) => one.status !== 'verified') ?? all[0])?.status ?? 'accepted';
    const details = all
      .filter((one) => one.status === status)
      .flatMap(({ detail }) => detail ?? []);
    return { status, detail: [...new Set(details)].join(' ') };
  },
  undo: 'A restart cannot be taken back.',
});

/** Each device once, from the edge inward, since a switch that is restarting passes on no command. */
async function surveyAll(context: SiteContext, queries: string[]): Promise<DeviceSurvey[]> {
  const byMac = new Map<string, DeviceSurvey>();
  for (const query of queries) {
    const found = await survey(context, query, 'restarting a device').catch((error: unknown) => {
      // A rollout skips a site that lacks the one device, and must not skip one that has the others.
      if (queries.length === 1 || !hasCode(error, 'not_found')) throw error;
      throw invalid(
        `${error.message} None was restarted.`,
        error.hint ?? 'See `unifi device list`.',
      );
    });
    requireOnline(found.device);
    byMac.set(found.device.macAddress || query, found);
  }
  const reach = ({ device, wiring = [] }: DeviceSurvey) => withDependants([device], wiring).length;
  const rank = ({ device }: DeviceSurvey) => DEVICE_ROLES.indexOf(device.role);
  return [...byMac.values()].sort(
    (one, other) => reach(one) - reach(other) || rank(one) - rank(other),
  );
}

async function planRestart(found: DeviceSurvey, patience: number, context: SiteContext) {
  const { way, path, device, wiring } = found;
  const { label: name, macAddress: mac } = device;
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
  const caution = `Whatever is plugged into ${name} is cut off while it restarts, ${MAY_LOSE_ACCESS}`;
  return {
    step,
    warnings: compact(
      ...outage,
      unknown && dropsClients(caution),
      ...(await lockoutWarnings(found, context)),
    ),
  };
}
