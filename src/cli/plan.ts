import { placeTitle } from '../core/fleet/place-title.ts';
import type { FieldChange } from '../core/tool/diff.ts';
import type { Preview, PreviewStep } from '../core/tool/plan.ts';
import { paint } from './render/paint.ts';
import { describeRolloutPlan, isRollout } from './render/rollout-plan.ts';
import { safe } from './render/safe.ts';
import type { Screen } from './render/view.ts';

type Names = Record<string, string>;

/** Past this many steps, a plan shows a line for each and no fields. */
const DETAILED_STEPS = 20;

/** A plan for a person to read. Every step is listed, with its controller and site. */
export function describePlan(preview: Preview, screen: Screen, showsRequests = false): string {
  const { changes, warnings, summary } = preview;
  const lines = isRollout(preview)
    ? describeRolloutPlan(preview, screen, (change) => describeChange(change, {}, screen))
    : describeSteps(preview, screen, showsRequests || preview.raw === true);
  if (showsRequests && isRollout(preview) && changes.length > 0) {
    lines.push('Each site has requests of its own. To see them, plan the change at one site.');
  }
  if (changes.length === 0) lines.push('Nothing would change.');
  if (typeof summary === 'string') lines.push(safe(summary));
  const cautions = warnings.map((text) => `${paint('warn', 'Warning:', screen)} ${safe(text)}`);
  return [...lines, ...cautions].join('\n');
}

function describeSteps(
  { changes, names = {} }: Preview,
  screen: Screen,
  showsRequests: boolean,
): string[] {
  const detailed = changes.length <= DETAILED_STEPS;
  const lines = changes.flatMap((step) => {
    const fields = detailed
      ? (step.diff ?? []).map((one) => describeChange(one, names, screen))
      : [];
    const requests = showsRequests || detailed ? requestLines(step, showsRequests, screen) : [];
    return [headline(step, screen), ...[...fields, ...requests].map((line) => `    ${line}`)];
  });
  if (!detailed) lines.push(`${changes.length} changes. Add --dry-run --json to see each field.`);
  return lines;
}

function headline({ summary, target }: PreviewStep, screen: Screen): string {
  const place = placeTitle(target);
  const where = place && place !== target.name ? paint('dim', safe(`  (${place})`), screen) : '';
  return paint('bold', safe(summary), screen) + where;
}

/** A step with no diff always shows its body, which alone holds values such as a guest's limits. */
function requestLines({ request, diff = [] }: PreviewStep, isWhole: boolean, screen: Screen) {
  if (!request) return [];
  const showsBody = request.body !== undefined && (isWhole || diff.length === 0);
  const lines = [
    ...(isWhole ? [`${request.method} ${request.path}`] : []),
    ...(showsBody ? [JSON.stringify(request.body)] : []),
  ];
  return lines.map((line) => paint('dim', safe(line), screen));
}

function describeChange({ field, from, to }: FieldChange, names: Names, screen: Screen): string {
  const named = (_: string, value: unknown) =>
    typeof value === 'string' && Object.hasOwn(names, value) ? names[value] : value;
  const shown = (value: unknown) =>
    safe(
      typeof value === 'string' && value ? String(named('', value)) : JSON.stringify(value, named),
    );
  if (from === null || from === undefined)
    return paint('good', `+ ${safe(field)}: ${shown(to)}`, screen);
  if (to === null || to === undefined)
    return paint('bad', `- ${safe(field)}: ${shown(from)}`, screen);
  return `${paint('warn', '~', screen)} ${safe(field)}: ${shown(from)} → ${shown(to)}`;
}
