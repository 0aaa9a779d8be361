import { resolve } from 'node:path';
import * as z from 'zod';
import { LOCAL_CONSOLE } from '../../fleet/model.ts';
import type { FailureRow } from '../../fleet/sweep.ts';
import { classicOnly } from '../../products/network/site.ts';
import type { Context } from '../../tool/context.ts';
import { defineTool } from '../../tool/tool.ts';
import { DEVICE_ROLES } from '../../unifi/role.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { parseVersion } from '../../util/identifiers.ts';
import { duration } from '../../util/values.ts';
import { modelInput } from '../inventory/versions.ts';
import { requireTool } from './caller.ts';
import {
  checkWindow,
  common,
  paceInputs,
  reachInputs,
  requireCommandLine,
  termsOf,
} from './inputs.ts';
import { surveyUpgrades, upgradeJob } from './jobs/upgrade.ts';
import { launch, openRollout } from './launch.ts';
import type { SitePlan } from './model.ts';
import { draftOf, planRollout } from './plan.ts';
import { exitCodeOf } from './status.ts';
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
    kind: z
      .array(z.enum(DEVICE_ROLES))
      .min(1)
      .optional()
      .describe('Only these kinds of device: ap, switch, gateway or other'),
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
      .describe('Command line only: first back up each console into this folder'),
    ...paceInputs(300),
  },
  check(input) {
    checkWindow(input);
    if (input.kind?.includes('gateway') && !input.include_gateways) {
      throw invalid('Gateways are upgraded only when asked for.', 'Add --include-gateways.');
    }
  },
  async plan(input, context) {
    const { backup, at_once, wait_timeout_seconds } = input;
    await requireTool(context, upgradeJob.tool);
    if (backup !== undefined) {
      requireCommandLine(context, 'backup', 'fleet upgrade --backup DIR');
      await requireTool(context, 'fleet_backup');
    }
    const surveyed = await surveySites(context, input, (place) => surveyUpgrades(place, input));
    const terms = termsOf('Upgrade firmware', input, { at_once, wait_timeout_seconds });
    const plan = await planRollout(context, { kind: 'upgrade', terms, ...surveyed }, input);
    if (backup !== undefined && plan.steps.length > 0) {
      plan.warnings?.push(`Each console is backed up first, into ${resolve(backup)}.`);
    }
    return plan;
  },
  async apply(plan, context, { backup }) {
    const draft = draftOf(plan);
    const saved = backup === undefined ? {} : await backUp(context, draft.sites, backup);
    const terms = { ...draft.terms, ...saved };
    return launch(context, await openRollout(context, { ...draft, terms }));
  },
  exitCode: exitCodeOf,
  undo: 'A controller installs only the firmware that it offers.',
});

/** Whoever asks for a backup first does not want an upgrade without one. */
async function backUp(context: Context, sites: SitePlan[], dir: string) {
  const consoles = sites
    .filter(({ wave }) => wave !== null)
    .map(({ names: { controller }, console_id }) =>
      console_id === LOCAL_CONSOLE ? controller : `${controller}/${console_id}`,
    );
  const input = { dir, controllers: [...new Set(consoles)], confirm: true };
  const result = await context.call('fleet_backup', input);
  const { manifest, errors } = result as { manifest: string; errors: FailureRow[] };
  const [first] = errors;
  if (!first) return { backup_manifest: manifest };
  throw new UnifiError(
    first.code,
    `Nothing was upgraded, because a backup failed. ${first.message}`,
    {
      hint: 'Mend that, or leave its sites out, and start the rollout again.',
      details: { errors },
    },
  );
}
