import { resolve } from 'node:path';
import * as z from 'zod';
import { secret } from '../../tool/inputs.ts';
import { defineTool } from '../../tool/tool.ts';
import { noSuch } from '../../util/choose.ts';
import { invalid } from '../../util/errors.ts';
import { requireTool } from './caller.ts';
import {
  checkWindow,
  common,
  paceInputs,
  reachInputs,
  requireCommandLine,
  termsOf,
} from './inputs.ts';
import { generatePassphrase, requireNewFile, savePassphrases } from './jobs/passphrase-file.ts';
import {
  ALREADY_SET,
  type NewPassphrase,
  passphraseJob,
  PER_USER_KEYS,
  surveyNetworks,
} from './jobs/wifi.ts';
import { launch, openRollout } from './launch.ts';
import type { SitePlan } from './model.ts';
import { draftOf, planRollout } from './plan.ts';
import { exitCodeOf } from './status.ts';
import { surveySites } from './survey.ts';

export const fleetRotateWifi = defineTool({
  ...common,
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
    ...paceInputs(30),
  },
  check(input) {
    checkWindow(input);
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
    await requireTool(context, passphraseJob.tool);
    const out = input.out === undefined ? undefined : resolve(input.out);
    if (out !== undefined) {
      requireCommandLine(context, 'out', 'fleet rotate-wifi --out FILE');
      await requireNewFile(out);
    }

    const known = new Set<string>();
    const surveyed = await surveySites(context, input, async (place) => {
      const survey = await surveyNetworks(place, ssid, passphrase);
      for (const name of survey.names) known.add(name);
      return survey;
    });
    if (!known.has(ssid)) throw noSuch('Wi-Fi network', ssid, [...known].sort());
    refuseIfOnlyPerUserKeys(ssid, surveyed.sites);
    const terms = termsOf(`Change the passphrase of ${ssid}`, input, out ? { out } : {});
    const plan = await planRollout(context, { kind: 'rotate-wifi', terms, ...surveyed }, input);
    if (plan.steps.length > 0) {
      plan.warnings?.push(`Every client of ${ssid} is cut off until it has the new passphrase.`);
    }
    return plan;
  },
  async apply(plan, context, { ssid, passphrase: shared }) {
    const draft = draftOf(plan);
    const { out } = draft.terms;
    const sites = draft.sites
      .filter(({ steps }) => steps.length > 0)
      .map((site) => ({ ...site, passphrase: shared ?? generatePassphrase() }));
    const secrets = sites.flatMap(({ steps, passphrase }) =>
      steps.map((): NewPassphrase => ({ passphrase })),
    );
    const rows = sites.map(({ names, passphrase }) => ({
      ...names,
      site: names.qualified_name ?? names.site,
      ssid,
      passphrase,
    }));

    const discardFile = out ? await savePassphrases(out, rows, context.signal) : undefined;
    const claim = await openRollout(context, draft, { secrets }).catch(async (error: unknown) => {
      // None of them will ever be applied.
      await discardFile?.();
      throw error;
    });
    return launch(context, claim);
  },
  exitCode: exitCodeOf,
  undo: {
    reverse: (_, { callId }, { soak_seconds }) => ({
      tool: 'undo_rollout',
      input: { rollout_id: callId, soak_seconds },
    }),
  },
});

/** Skipping every network and exiting 0 would read as though the old keys had stopped working. */
function refuseIfOnlyPerUserKeys(ssid: string, sites: SitePlan[]): void {
  const reasons = sites.flatMap(({ skipped }) => skipped.map(({ reason }) => reason));
  const takesPassphrase =
    reasons.includes(ALREADY_SET) || sites.some(({ steps }) => steps.length > 0);
  if (takesPassphrase || !reasons.includes(PER_USER_KEYS)) return;
  throw invalid(
    `${ssid} has per-user keys, so a new passphrase would not replace what its clients join with.`,
    'Change the keys themselves, with `unifi wifi update --input` or in UniFi Network.',
  );
}
