import * as z from 'zod';
import { placeOf } from '../../../fleet/model.ts';
import { distinct, selectedPlaces } from '../../../fleet/place-key.ts';
import { Selector } from '../../../fleet/selection.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { invalid } from '../../../util/errors.ts';
import { pastMoment } from '../../../util/values.ts';
import { chosenSections, sectionInput } from '../chosen-sections.ts';
import { loadSections } from '../sections.ts';
import { readConfigHistories } from './read.ts';

const iso = (time: number) => new Date(time).toISOString();

export const configHistory = defineTool({
  name: 'config_history',
  module: 'config',
  tier: 'read',
  description:
    "Show what changed in the sites' configuration, newest first, from the worker's hourly snapshots. `origin` tells this tool's changes (`ours`) from those made `elsewhere`, and `admin` is who the controller's log names. A change was made between `unchanged_at` and `seen_at`.",
  tags: ['who changed', 'what changed', 'behind our back', 'timeline', 'snapshots', 'changelog'],
  target: 'fleet',
  input: {
    since: pastMoment.prefault('7d').describe('From this time: 2h, 7d or an ISO time'),
    until: pastMoment.optional().describe('Up to this time (default: now)'),
    section: sectionInput,
    origin: z.enum(['ours', 'elsewhere']).optional().describe('Only the changes made there'),
  },
  check({ since, until = new Date() }) {
    if (since > until)
      throw invalid('The period ends before it starts.', 'Give an earlier --since.');
  },
  async run({ since, until = new Date(), section, origin }, context) {
    const { runtime, selection } = context;
    const sections = chosenSections(await loadSections(runtime), section).map(({ name }) => name);
    const selector = new Selector(await context.fleet(), selection);
    const places = selectedPlaces(selector).map((target) => ({ target }));
    const targets = distinct(places, selection).map(({ target }) => target);
    if (targets.length === 0) throw selector.nothingSelected();

    const period = { since: since.getTime(), until: until.getTime() };
    const histories = await readConfigHistories(context, targets, period, sections);
    const rows = histories.flatMap(({ target, changes }) =>
      changes
        .filter((change) => origin === undefined || change.origin === origin)
        .map(({ seenAt, unchangedAt, ...change }) => {
          const times = { seen_at: iso(seenAt), unchanged_at: iso(unchangedAt) };
          return { ...times, ...placeOf(target), ...change };
        }),
    );
    return {
      ...listOf(rows.sort((one, other) => other.seen_at.localeCompare(one.seen_at))),
      sites: targets.length,
      // No rows for these does not mean that nothing changed.
      without_snapshots: histories
        .filter(({ watchedSince }) => watchedSince === null)
        .map(({ target }) => placeOf(target)),
      unreadable_snapshots: histories.reduce((sum, { unreadable }) => sum + unreadable, 0),
    };
  },
});
