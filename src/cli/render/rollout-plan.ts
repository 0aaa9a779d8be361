// A rollout's plan for a person: identical changes together, or for upgrades each wave in order.
import type { ChangeGroup } from '../../core/features/rollout/groups.ts';
import { titleOfSite } from '../../core/features/rollout/model.ts';
import type { RolloutPreview } from '../../core/features/rollout/plan.ts';
import type { Preview } from '../../core/tool/plan.ts';
import type { FieldChange } from '../../core/tool/diff.ts';
import { listed } from '../../core/util/choose.ts';
import { counted } from '../../core/util/counted.ts';
import { groupBy } from '../../core/util/lists.ts';
import { paint } from './paint.ts';
import { safe } from './safe.ts';
import type { Screen } from './view.ts';

export const isRollout = (preview: Preview): preview is RolloutPreview => 'waves' in preview;

/** Sites that are not changed as planned are all named. Past this many, the others are counted. */
const NAMED_SITES = 6;

export function describeRolloutPlan(
  preview: RolloutPreview,
  screen: Screen,
  describeChange: (change: FieldChange) => string,
): string[] {
  const { groups, changes, skipped, errors } = preview;
  if (!groups) return describeWaves(preview, screen);
  const bold = (text: string) => paint('bold', safe(text), screen);
  const section = (heading: string, lines: string[]) =>
    lines.length > 0 ? [bold(heading), ...lines.map((line) => `    ${safe(line)}`), ''] : [];
  const titles = (rows: Parameters<typeof titleOfSite>[0]['names'][]) => [
    ...new Set(rows.map((names) => titleOfSite({ names }))),
  ];
  const right = titles(skipped.filter((one) => one.already_right));
  const others = groupBy(
    skipped.filter((one) => !one.already_right),
    ({ name, reason }) => `${name}: ${reason}`,
  );
  const canaries = titles(changes.map(({ target }) => target).filter(({ wave }) => wave === 1));
  const alone = groups.filter(({ count }) => count === 1);
  const brief = new Set(alone.length > NAMED_SITES ? alone : []);
  const details = ({ diff, payloads = [] }: ChangeGroup) => [
    ...diff.map(describeChange),
    ...payloads
      .flatMap(({ query, body }) => [
        ...(query === undefined ? [] : [`?${query}`]),
        ...(body === undefined ? [] : [JSON.stringify(body)]),
      ])
      .map((line) => safe(line)),
  ];
  const briefLines = [...brief].map((group) =>
    [`    ${safe(`${group.sites.join()}: ${group.summary}`)}`, ...details(group)].join('  '),
  );
  return [
    ...groups
      .filter((group) => !brief.has(group))
      .flatMap((group) => [
        bold(`${counted(group.count, 'site')}: ${group.summary}`),
        ...details(group).map((line) => `    ${line}`),
        paint('dim', safe(`    ${listed(group.sites, NAMED_SITES)}`), screen),
        '',
      ]),
    ...(brief.size > 0
      ? [bold(`${brief.size} changes that differ by site`), ...briefLines, '']
      : []),
    ...section(
      `Already right: ${counted(right.length, 'site')}`,
      right[0] ? [listed(right, NAMED_SITES)] : [],
    ),
    ...section(
      'Skipped',
      [...others].flatMap(([why, rows]) => [why, `  ${titles(rows).join(', ')}`]),
    ),
    ...section(
      'Not reached, or cannot take the change',
      [
        ...groupBy(errors, (error) =>
          error.message.replace(`${titleOfSite({ names: error })}: `, ''),
        ),
      ].flatMap(([why, rows]) => {
        const where = titles(rows).join(', ');
        if (rows.length > 1) return [why, `  ${where}`];
        return why.includes(where) ? why : `${where}: ${why}`;
      }),
    ),
    ...(canaries[0] ? [safe(`The canary is ${listed(canaries, NAMED_SITES)}.`)] : []),
  ];
}

function describeWaves({ changes, skipped, errors }: RolloutPreview, screen: Screen) {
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
