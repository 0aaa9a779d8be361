import * as z from 'zod';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { counted } from '../../util/counted.ts';
import { withoutBlanks } from '../../util/values.ts';
import { requireTool } from './caller.ts';
import { reversalOf } from './change.ts';
import { checkTimes, common, maxFailures, rolloutId, windowInputs } from './inputs.ts';
import { updatePassphraseFile } from './passphrase-file.ts';
import { describeFailure } from './failures.ts';
import { SITE_ZONE } from './window.ts';
import { invalid } from '../../util/errors.ts';
import { jobFor } from './jobs/index.ts';
import { launch, reopenRollout, requireResumable } from './launch.ts';
import { failuresAt, hasEnded, isLive, shortId } from './model.ts';
import { endRollout, readRollout, readSites, updateRollout } from './records.ts';
import {
  exitCodeOf,
  findRollout,
  rolloutsSeen,
  statusOf,
  STEP_STATES,
  summarise,
} from './status.ts';

export const listRollouts = defineTool({
  name: 'list_rollouts',
  module: common.module,
  tier: 'read',
  description: 'List the latest fleet-wide changes and upgrades, and how far each got.',
  tags: ['staged', 'waves', 'history', 'jobs', 'running'],
  target: 'none',
  input: {
    unfinished: z.boolean().optional().describe('Only those that are not completed or aborted'),
    limit: z.int().positive().default(20).describe('Return at most this many'),
  },
  async run({ unfinished, limit }, context) {
    const { read } = await context.store();
    const rows = [];
    for await (const rollout of rolloutsSeen(context)) {
      if (unfinished && hasEnded(rollout)) continue;
      if (rows.push(await summarise(read, rollout)) === limit) break;
    }
    return listOf(rows);
  },
});

export const rolloutStatus = defineTool({
  name: 'rollout_status',
  module: common.module,
  tier: 'read',
  description:
    "Show a rollout's progress, by default the latest's: its state, its counts and each step. " +
    'It has stopped once the state is completed, halted, aborted or interrupted.',
  tags: ['progress', 'follow', 'waves', 'upgrade', 'why halted'],
  target: 'none',
  input: {
    rollout_id: rolloutId.optional(),
    state: z
      .array(z.enum(STEP_STATES))
      .optional()
      .describe(`Only the steps in these states: ${STEP_STATES.join(', ')}`),
  },
  async run({ rollout_id, state }, context) {
    const { id } = await findRollout(context, rollout_id);
    return statusOf((await context.store()).read, id, state);
  },
});

export const resumeRollout = defineTool({
  ...common,
  name: 'resume_rollout',
  description:
    'Carry on with a rollout that was interrupted or has halted. ' +
    'It first reads whatever failed or was under way, and halts again while more than max_failures still stand.',
  tags: ['continue', 'retry', 'restart', 'waves'],
  target: 'none',
  input: {
    rollout_id: rolloutId,
    max_failures: maxFailures.optional().describe('From now on, halt past this many failures'),
    ...windowInputs,
  },
  check: checkTimes,
  async plan({ rollout_id, timezone }, context) {
    const rollout = await findRollout(context, rollout_id);
    requireResumable(rollout);
    const sites = await readSites((await context.store()).read, rollout.id);
    const left = sites.flatMap(({ steps }) => steps.filter(({ state }) => state === 'pending'));
    const changes = sites.flatMap(({ steps }) => steps.map(({ change }) => change));
    const planned = changes.filter(({ summary }) => summary);
    for (const tool of new Set(planned.map((one) => jobFor(rollout.kind, one).toolOf(one)))) {
      await requireTool(context, tool);
    }
    if (timezone === SITE_ZONE && sites.some((site) => site.wave !== null && !site.timezone)) {
      throw invalid(
        "This rollout was planned without its sites' time zones.",
        'Name one zone, or abort it and start another.',
      );
    }
    const warnings = sites.filter(failuresAt).map(describeFailure);
    if (rollout.state === 'queued' && rollout.terms.at) {
      warnings.push(`It is due at ${rollout.terms.at}, and this starts it now.`);
    }
    const name = shortId(rollout.id);
    // The count is no part of the plan's id, since it moves while a rollout is still running.
    warnings.push(`It has ${counted(left.length, 'step')} still to start.`);
    const summary = `Resume rollout ${name}: ${rollout.terms.title}`;
    return { steps: [{ summary, target: { name }, data: rollout.id }], warnings };
  },
  async apply(plan, context, { max_failures, window, timezone }) {
    const changes = withoutBlanks({ max_failures, window, timezone });
    return launch(context, await reopenRollout(context, onlyStep(plan).data, changes));
  },
  exitCode: exitCodeOf,
  undo: {
    async reverse(plan, context) {
      const { read } = await context.store();
      const rollout = await readRollout(read, onlyStep(plan).data);
      return reversalOf(rollout, await readSites(read, rollout.id));
    },
  },
});

export const abortRollout = defineTool({
  name: 'abort_rollout',
  module: common.module,
  tier: 'write',
  description:
    'End a rollout for good and free its sites. ' +
    'No further step starts, those under way are followed to their end, and nothing is reversed.',
  tags: ['stop', 'cancel', 'kill', 'waves'],
  target: 'none',
  input: { rollout_id: rolloutId },
  async plan({ rollout_id }, context) {
    const rollout = await findRollout(context, rollout_id);
    const { id, state, terms } = rollout;
    if (hasEnded(rollout)) return { steps: [], unchanged: { id, state } };
    const name = shortId(id);
    return {
      steps: [{ summary: `Abort rollout ${name}: ${terms.title}`, target: { name }, data: id }],
    };
  },
  async apply(plan, context) {
    const id = onlyStep(plan).data;
    const store = await context.store();
    await store.write(async (writer) => {
      const rollout = await readRollout(writer, id);
      if (isLive(rollout)) await updateRollout(writer, id, { aborting: 1 });
      else if (!hasEnded(rollout))
        await endRollout(writer, id, 'aborted', rollout.state === 'halted' ? rollout.detail : null);
    });
    const aborted = await readRollout(store.read, id);
    if (hasEnded(aborted)) await updatePassphraseFile(context.runtime, aborted);
    return summarise(store.read, aborted);
  },
  undo: 'An aborted rollout cannot be resumed. Reverse it with `unifi rollout undo`.',
});
