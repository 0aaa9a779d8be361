// Asks the person behind a client to agree to a destructive call, which the model cannot do for them.
import { ElicitResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { placeTitle } from '../core/fleet/place-title.ts';
import type { Question } from '../core/tool/caller.ts';
import type { Preview, PreviewStep } from '../core/tool/plan.ts';
import { messageOf, UnifiError } from '../core/util/errors.ts';
import { MINUTE_MS } from '../core/util/time.ts';
import type { RequestExtra } from './exchange.ts';
import type { Host } from './host.ts';

const SHOWN_STEPS = 10;
const PATIENCE_MS = 10 * MINUTE_MS;

export function countersignBy({ sendRequest, signal }: RequestExtra, host: Host): Question {
  return async (preview) => {
    const params = {
      message: questionAbout(preview),
      requestedSchema: {
        type: 'object' as const,
        properties: { confirm: { type: 'boolean' as const, title: 'Apply these changes' } },
        required: ['confirm'],
      },
    };
    try {
      const { action, content } = await sendRequest(
        { method: 'elicitation/create', params },
        ElicitResultSchema,
        {
          timeout: PATIENCE_MS,
          signal: AbortSignal.any([signal, host.stopping]),
        },
      );
      return action === 'accept' && content?.confirm === true;
    } catch (cause) {
      throw new UnifiError(
        'declined',
        `The user did not answer, so nothing was changed. ${messageOf(cause)}`,
        {
          hint: 'Call again when they are there to confirm it.',
          cause,
        },
      );
    }
  };
}

function questionAbout({ operation, changes, warnings }: Preview): string {
  const unshown = changes.length - SHOWN_STEPS;
  const lines = [
    `Allow ${operation}?`,
    ...changes.slice(0, SHOWN_STEPS).map(describeStep),
    ...(unshown > 0 ? [`and ${unshown} more.`] : []),
    ...warnings.slice(0, SHOWN_STEPS).map((warning) => `Warning: ${warning}`),
  ];
  // Names come from the network, and must not pass for lines of the question.
  return lines.map((line) => line.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, ' ')).join('\n');
}

function describeStep({ summary, target }: PreviewStep): string {
  const place = placeTitle(target);
  return `- ${summary}${place && ` (${place})`}`;
}
