// The text of the dialog in which a person approves a plan.
import { placeTitle } from '../core/fleet/place-title.ts';
import type { Preview, PreviewStep } from '../core/tool/plan.ts';
import { cleanSentence, cleanText, noteResultNames } from './untrusted.ts';

const SHOWN_STEPS = 10;
const LONGEST_VALUE = 1000;

export function approvalMessage(plan: Preview): string {
  const { operation, changes, warnings } = plan;
  noteResultNames(plan);
  const unshown = changes.length - SHOWN_STEPS;
  const lines = [
    `Allow ${operation}?`,
    ...changes.slice(0, SHOWN_STEPS).flatMap((step) => describeStep(step, plan.names)),
    ...(unshown > 0 ? [`and ${unshown} more.`] : []),
    ...warnings.slice(0, SHOWN_STEPS).map((warning) => `Warning: ${warning}`),
  ];
  // Names come from the network, and must not pass for lines of the question.
  return lines.map(cleanSentence).join('\n');
}

/** A summary does not say what is written, so each field follows it, or else the request. */
function describeStep(
  { summary, target, diff = [], request }: PreviewStep,
  names: Preview['names'] = {},
): string[] {
  const named = (_: string, value: unknown) =>
    typeof value === 'string'
      ? cleanText((Object.hasOwn(names, value) ? names[value] : undefined) ?? value)
      : value;
  const shown = (value: unknown) => {
    const text = JSON.stringify(value ?? null, named);
    const cut = text.length - LONGEST_VALUE;
    return cut > 0 ? `${text.slice(0, LONGEST_VALUE)}… (${cut} more characters)` : text;
  };
  const details = diff.map(({ field, from = null, to }) =>
    from === null ? `${field}: ${shown(to)}` : `${field}: ${shown(from)} → ${shown(to)}`,
  );
  if (request && diff.length === 0) {
    const body = request.body === undefined ? '' : ` ${shown(request.body)}`;
    details.push(`${request.method} ${request.path}${body}`);
  }
  const place = placeTitle(target);
  return [`- ${summary}${place && ` (${place})`}`, ...details.map((line) => `  · ${line}`)];
}
