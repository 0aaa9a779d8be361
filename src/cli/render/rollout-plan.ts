// A rollout's plan for a person: each wave, each of its sites, and what is done there in order.
import { titleOfSite } from '../../core/features/rollout/model.ts';
import type { RolloutPreview } from '../../core/features/rollout/plan.ts';
import type { Preview } from '../../core/tool/plan.ts';
import { paint } from './paint.ts';
import { safe } from './safe.ts';
import type { Screen } from './view.ts';

export const isRollout = (preview: Preview): preview is RolloutPreview => 'waves' in preview;

export function describeWaves({ changes, skipped, errors }: RolloutPreview, screen: Screen) {
  const entries = [
    ...changes.map(({ summary, target }) => ({
      heading: target.wave === 1 ? 'Wave 1, the canary' : `Wave ${target.wave}`,
      names: target,
      text: summary,
    })),
    ...skipped.map((one) => ({
      heading: 'Skipped',
      names: one,
      text: `${one.name}: ${one.reason}`,
    })),
    ...errors.map((one) => ({ heading: 'Not reached', names: one, text: one.message })),
  ].map((entry) => ({ ...entry, site: titleOfSite(entry) }));

  return entries.flatMap(({ heading, site, text }, index) => {
    const [previous, next] = [entries[index - 1], entries[index + 1]];
    const opens = previous?.heading !== heading;
    return [
      ...(opens ? [paint('bold', heading, screen)] : []),
      ...(opens || previous.site !== site ? [`  ${safe(site)}`] : []),
      `    ${safe(text)}`,
      ...(next?.heading === heading ? [] : ['']),
    ];
  });
}
