import { resolve } from 'node:path';
import * as z from 'zod';
import { secret } from '../../tool/inputs.ts';
import { defineTool } from '../../tool/tool.ts';
import { noSuch } from '../../util/choose.ts';
import { invalid } from '../../util/errors.ts';
import { requireTool } from './caller.ts';
import { planChangeRollout, runsAsRollout } from './change.ts';
import { changePaceInputs, checkTimes, common, reachInputs, requireCommandLine } from './inputs.ts';
import { launch, openRollout } from './launch.ts';
import type { SitePlan } from './model.ts';
import { generatePassphrase, requireNewFile, savePassphrases } from './passphrase-file.ts';
import { draftOf } from './plan.ts';
import { surveySites } from './survey.ts';
import { PER_USER_KEYS, planRotation, UPDATE_WIFI } from './wifi.ts';
import type { PlannedCall } from '../../pipeline/index.ts';

export const fleetRotateWifi = defineTool({
  ...common,
  ...runsAsRollout,
  name: 'fleet_rotate_wifi',
  description:
    'Change the passphrase of one Wi-Fi network across many sites, canary first and then in growing waves. ' +
    'Nothing else changes. Open, enterprise and per-user-key networks are skipped. ' +
    'Over MCP it returns an id at once: follow it with rollout_status.',
  tags: ['password', 'PSK', 'SSID', 'wireless', 'everywhere', 'bulk', 'employee left', 'offboard'],
  target: 'fleet',
  input: {
    ssid: z.string().min(1).describe("The network's name, exactly"),
    ...reachInputs,
    passphrase: secret(
      'One passphrase for every site',
      z.string().regex(/^[ -~]{8,63}$/, 'expected 8 to 63 printable ASCII characters'),
    ).optional(),
    generate: z
      .boolean()
      .optional()
      .describe('Command line only: make a different passphrase for each site'),
    out: z
      .string()
      .min(1)
      .refine((path) => path !== '-', 'passphrases are never printed, so name a file')
      .optional()
      .describe('Command line only: the new private CSV file to save the passphrases in'),
    ...changePaceInputs,
  },
  check(input) {
    checkTimes(input);
    if (Boolean(input.generate) === (input.passphrase !== undefined)) {
      throw invalid(
        'Give one passphrase, or have one generated for each site.',
        'Use one of --ask-passphrase, --passphrase-file, --passphrase-env and --generate.',
      );
    }
    if (input.generate && input.out === undefined) {
      throw invalid('Generated passphrases must be saved.', 'Name a new file with --out.');
    }
  },
  async plan(input, context) {
    const { ssid, passphrase } = input;
    await requireTool(context, UPDATE_WIFI);
    const out = input.out === undefined ? undefined : resolve(input.out);
    if (out !== undefined) {
      requireCommandLine(context, 'out', 'fleet rotate-wifi --out FILE');
      await requireNewFile(out);
    }

    const known = new Set<string>();
    const sites = await surveySites(context, input, async (place) => {
      const survey = await planRotation(place, ssid, passphrase ?? generatePassphrase());
      for (const name of survey.names) known.add(name);
      return survey;
    });
    if (!known.has(ssid)) throw noSuch('Wi-Fi network', ssid, [...known].sort());
    refuseIfOnlyPerUserKeys(ssid, sites);
    const plan = await planChangeRollout(context, {
      kind: 'rotate-wifi',
      title: `Change the passphrase of ${ssid}`,
      sites,
      pace: input,
      options: out ? { out } : {},
    });
    if (plan.steps.length > 0) {
      plan.warnings?.push(`Every client of ${ssid} is cut off until it has the new passphrase.`);
      plan.dropsClients = true;
    }
    return plan;
  },
  async apply(plan, context, { ssid }) {
    const draft = draftOf(plan);
    const { out } = draft.terms;
    const rows = draft.sites.flatMap(({ names, steps: [step] }) => {
      const call = step?.secret as PlannedCall | undefined;
      return call ? { ...names, ssid, passphrase: String(call.input.passphrase) } : [];
    });

    const discardFile = out ? await savePassphrases(out, rows, context.signal) : undefined;
    const claim = await openRollout(context, draft).catch(async (error: unknown) => {
      // None of them will ever be applied.
      await discardFile?.();
      throw error;
    });
    return launch(context, claim);
  },
});

/** Skipping every network and exiting 0 would read as though the old keys had stopped working. */
function refuseIfOnlyPerUserKeys(ssid: string, sites: SitePlan[]): void {
  const skipped = sites.flatMap((site) => site.skipped);
  const takesPassphrase =
    skipped.some(({ alreadyRight }) => alreadyRight) || sites.some(({ steps }) => steps.length > 0);
  if (takesPassphrase || !skipped.some(({ reason }) => reason === PER_USER_KEYS)) return;
  throw invalid(
    `${ssid} has per-user keys, so a new passphrase would not replace what its clients join with.`,
    'Change the keys themselves, with `unifi wifi update --input` or in UniFi Network.',
  );
}
