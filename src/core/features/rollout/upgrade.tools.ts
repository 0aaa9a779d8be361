import { resolve } from 'node:path';
import * as z from 'zod';
import { kindInput } from '../../tool/device-kinds.ts';
import { BACKUP_TOOL } from './backup.ts';
import { runsAsRollout } from './change.ts';
import { classicOnly } from '../../products/network/site.ts';
import { defineTool } from '../../tool/tool.ts';
import { invalid } from '../../util/errors.ts';
import { parseVersion } from '../../util/identifiers.ts';
import { duration } from '../../util/values.ts';
import { modelInput } from '../inventory/versions.ts';
import { requireTool } from './caller.ts';
import {
  checkTimes,
  common,
  paceInputs,
  reachInputs,
  requireCommandLine,
  optionsOf,
} from './inputs.ts';
import { surveyUpgrades, UPGRADE_TOOL } from './jobs/upgrade.ts';
import { planRollout } from './plan.ts';
import { surveySites } from './survey.ts';

export const fleetUpgrade = defineTool({
  ...common,
  name: 'fleet_upgrade',
  description:
    'Upgrade device firmware across many sites, canary first and then in growing waves. ' +
    'Each site goes from the edge inward, and the rollout halts when a device fails or a site gets worse. ' +
    'Over MCP it returns an id at once: follow it with rollout_status.',
  tags: ['firmware', 'update', 'patch', 'staged', 'rolling', 'all devices', 'bulk', 'maintenance'],
  target: 'fleet',
  ...classicOnly,
  input: {
    ...reachInputs,
    model: modelInput,
    kind: kindInput,
    firmware_below: z
      .string()
      .refine((text) => parseVersion(text) !== null, 'expected a version, such as 6.6.77')
      .optional()
      .describe('Only devices on firmware older than this'),
    include_gateways: z
      .boolean()
      .optional()
      .describe('Upgrade gateways too, last. Each site is offline while its own restarts'),
    allow_downgrade: z
      .boolean()
      .optional()
      .describe('Install an offer even if it is older than what the device runs'),
    at_once: z.int().positive().default(3).describe('The most devices upgrading at one site'),
    wait_timeout_seconds: duration
      .default(900)
      .meta({ description: 'How long a device has to come back', format: 'seconds' }),
    backup: z
      .string()
      .min(1)
      .optional()
      .describe('Command line only: back up each console into this folder when its turn comes'),
    ...paceInputs(300),
  },
  check(input) {
    checkTimes(input);
    if (input.kind?.includes('gateway') && !input.include_gateways) {
      throw invalid('Gateways are upgraded only when asked for.', 'Add --include-gateways.');
    }
  },
  async plan(input, context) {
    const { backup, at_once, wait_timeout_seconds } = input;
    await requireTool(context, UPGRADE_TOOL);
    if (backup !== undefined) {
      requireCommandLine(context, 'backup', 'fleet upgrade --backup DIR');
      await requireTool(context, BACKUP_TOOL);
    }
    const sites = await surveySites(context, input, (place) => surveyUpgrades(place, input));
    const folder = backup === undefined ? undefined : resolve(backup);
    const backups = folder && { backup: folder };
    const terms = optionsOf('Upgrade firmware', input, {
      at_once,
      wait_timeout_seconds,
      ...backups,
    });
    const plan = await planRollout(context, { kind: 'upgrade', terms, sites }, input);
    if (folder && plan.steps.length > 0) {
      plan.warnings?.push(`Each console is backed up first, when its turn comes, into ${folder}.`);
    }
    return plan;
  },
  ...runsAsRollout,
});
