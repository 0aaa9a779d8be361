// How a rollout's progress is shown to a person.
import type { Tone, View } from './view.ts';
import { shortId, titleOfSite } from '../../core/features/rollout/model.ts';
import type { Status, StepState, Summary } from '../../core/features/rollout/status.ts';
import { placeTitle } from '../../core/fleet/place-title.ts';

type Row = Status['data'][number];

/** Past this many steps, the end of a rollout lists only those that need a look. */
const LISTED_STEPS = 40;

const STEP_TONES: Record<StepState, Tone> = {
  verified: 'good',
  failed: 'bad',
  reverted: 'bad',
  skipped: 'warn',
  underway: 'warn',
  untouched: 'dim',
};

export const ROLLOUT_TONES: Partial<Record<Summary['state'], Tone>> = {
  halted: 'bad',
  interrupted: 'warn',
  aborted: 'dim',
};

/** For a narrow column: the counts that are not zero. */
export function briefCounts(summary: Summary): string {
  return describeCounts(summary)
    .split(', ')
    .filter((count) => !count.startsWith('0 '))
    .join(', ');
}

function describeCounts({ counts }: Summary): string {
  const { verified, failed, skipped, untouched, underway, reverted } = counts;
  const always = `${verified} verified, ${failed} failed, ${skipped} skipped, ${untouched} untouched`;
  return [always, reverted > 0 && `${reverted} put back`, underway > 0 && `${underway} under way`]
    .filter(Boolean)
    .join(', ');
}

export function describeRollout(rollout: Summary & Partial<Pick<Status, 'degraded'>>): string {
  const { id, state, detail, out, backup_manifest, degraded = [] } = rollout;
  return [
    `Rollout ${shortId(id)} is ${state}: ${describeCounts(rollout)}.`,
    detail,
    ...degraded
      .map((site) => `${titleOfSite({ names: site })} is less healthy than before: ${site.detail}.`)
      .filter((words) => !detail?.includes(words)),
    out && `${out} has the new passphrases, and says which are in force.`,
    backup_manifest && `The backups are listed in ${backup_manifest}.`,
    nextStep(rollout),
  ]
    .filter(Boolean)
    .join('\n');
}

function nextStep({ id, state, at }: Summary): string | undefined {
  const command = (verb: string) => `\`unifi rollout ${verb} ${shortId(id)}\``;
  if (state === 'queued' && at)
    return `A worker starts it at ${at}. ${command('abort')} cancels it.`;
  if (state === 'queued') return `The workers run it: see ${command('status')}.`;
  if (state !== 'halted' && state !== 'interrupted') return undefined;
  return `It holds its sites until you run ${command('resume')} or ${command('abort')}.`;
}

export const statusView: View<Status, Row> = {
  empty: 'No steps to show.',
  columns: [
    { header: 'WAVE', value: (row) => row.wave, align: 'right' },
    { header: 'SITE', value: placeTitle },
    { header: 'TARGET', value: (row) => row.name },
    { header: 'STATE', value: (row) => row.state, tone: (row) => STEP_TONES[row.state] },
    { header: 'DETAIL', value: (row) => row.detail ?? row.change, wrap: true },
  ],
  summary: describeRollout,
};

export const endingView: View<Status, Row> = {
  ...statusView,
  empty: 'No step failed or was skipped.',
  rows: ({ data }) =>
    data.length <= LISTED_STEPS
      ? data
      : data.filter(({ state }) => state !== 'verified' && state !== 'untouched'),
};
