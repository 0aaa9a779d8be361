// Checks configuration files, compares the fleet with them, and applies them.
import * as z from 'zod';
import { siteNamesOf } from '../../fleet/selection.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { EXIT } from '../../util/errors.ts';
import { planChangeRollout, runsAsRollout } from '../rollout/change.ts';
import { changePaceInputs, checkTimes, common } from '../rollout/inputs.ts';
import { surveySites } from '../rollout/survey.ts';
import { findDrift } from './drift.ts';
import { documents, prune, secrets } from './inputs.ts';
import { jsonSchemaOf } from './json-schema.ts';
import { openLiveSite } from './live.ts';
import { ConfigProblems } from './problems.ts';
import { loadSections } from './sections.ts';
import { diffSite } from './site-diff.ts';
import { planSite } from './site-plan.ts';
import { ConfigStandard, noSiteSelected } from './standard.ts';

const TAGS = ['configuration as code', 'standard', 'YAML', 'template'];

export const validateConfig = defineTool({
  name: 'validate_config',
  module: 'config',
  tier: 'read',
  description:
    'Check configuration files for mistakes, asking no controller. Every problem is reported at once, with its file and line.',
  tags: [...TAGS, 'lint', 'syntax'],
  target: 'none',
  input: { documents },
  async run(input, { runtime }) {
    const standard = await ConfigStandard.read(runtime, input.documents);
    return {
      valid: true,
      files: Object.keys(input.documents).length,
      entries: standard.documents.flatMap(({ entries }) => entries).length,
    };
  },
});

export const getConfigSchema = defineTool({
  name: 'get_config_schema',
  module: 'config',
  tier: 'read',
  description: 'Give the JSON Schema of configuration files: every section and its keys.',
  tags: [...TAGS, 'editor', 'completion'],
  target: 'none',
  input: {},
  // As text, since keys such as `passphrase` would have their descriptions redacted.
  run: async (_, { runtime }) => ({
    schema: JSON.stringify(jsonSchemaOf(await loadSections(runtime)), undefined, 2),
  }),
});

export const diffConfig = defineTool({
  name: 'diff_config',
  module: 'config',
  tier: 'read',
  description:
    'List where the sites that configuration files select have drifted from them. Whatever could not be checked is in `errors`.',
  tags: [...TAGS, 'drift', 'compliance', 'CI'],
  target: 'fleet',
  input: {
    documents,
    secrets,
    prune,
    fail_on: z
      .enum(['drift'])
      .optional()
      .describe('Fail the check if anything differs, or could not be checked'),
  },
  async run(input, context) {
    const standard = await ConfigStandard.read(context.runtime, input.documents);
    const { differences, ...rest } = await findDrift(context, standard, input);
    const passed = differences.length + rest.errors.length === 0;
    const { fail_on } = input;
    return { ...listOf(differences), ...rest, ...(fail_on && { check: { fail_on, passed } }) };
  },
  exitCode({ check, errors }) {
    if (check?.passed === false) return EXIT.checkFailed;
    return errors.length > 0 ? EXIT.partial : undefined;
  },
});

export const applyConfig = defineTool({
  ...common,
  ...runsAsRollout,
  name: 'apply_config',
  module: 'config',
  description:
    'Make the sites that configuration files select match them, as one rollout with one undo. What the files leave out is left alone.',
  tags: [...TAGS, 'onboard', 'provision', 'desired state'],
  target: 'fleet',
  input: {
    documents,
    secrets,
    prune,
    allow_mass_delete: z
      .boolean()
      .default(false)
      .describe("Allow a plan that deletes much of a site's configuration"),
    ...changePaceInputs,
  },
  check: checkTimes,
  async plan(input, context) {
    const standard = await ConfigStandard.read(context.runtime, input.documents);
    const fleet = await context.fleet();
    const selection = await standard.sweepRequest(context);
    // The files name the sites, so the call need not.
    const whole = selection.controllers ? 'all_sites' : 'all_controllers';
    const reach = { ...input, [whole]: siteNamesOf(selection).length === 0 };
    const problems = new ConfigProblems();
    const sites = await surveySites({ ...context, selection }, reach, async (place) => {
      const wanted = standard.wantedAt(place.site, problems, input.secrets);
      if (!wanted) return undefined;
      const diff = await diffSite(openLiveSite(place), wanted, input);
      const plan = await planSite(place, diff, { allowMassDelete: input.allow_mass_delete });
      problems.addSentences(plan.problems);
      return plan;
    });
    const unreached = new Set(
      sites
        .filter(({ skipped }) => skipped.some(({ code }) => code))
        .map(({ names }) => names.controller),
    );
    const unmatched = standard.unmatched(fleet, context.selection, unreached);
    problems.addSentences(unmatched.map(({ message }) => message));
    problems.throwIfAny();
    if (sites.length === 0) throw noSiteSelected();
    return planChangeRollout(context, { title: 'Apply the configuration', sites, pace: input });
  },
});
