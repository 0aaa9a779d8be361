// The text of the dialog in which a person approves a plan.
import { placeTitle } from '../core/fleet/place-title.ts';
import type { Preview, PreviewStep } from '../core/tool/plan.ts';
import { cleanSentence, noteResultNames } from './untrusted.ts';

const SHOWN_STEPS = 10;

export function approvalMessage(plan: Preview): string {
  const { operation, changes, warnings } = plan;
  noteResultNames(plan);
  const unshown = changes.length - SHOWN_STEPS;
  const lines = [
    `Allow ${operation}?`,
    ...changes.slice(0, SHOWN_STEPS).map(describeStep),
    ...(unshown > 0 ? [`and ${unshown} more.`] : []),
    ...warnings.slice(0, SHOWN_STEPS).map((warning) => `Warning: ${warning}`),
  ];
  // Names come from the network, and must not pass for lines of the question.
  return lines.map(cleanSentence).join('\n');
}

function describeStep({ summary, target }: PreviewStep): string {
  const place = placeTitle(target);
  return `- ${summary}${place && ` (${place})`}`;
}
