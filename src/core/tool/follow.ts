// Following a device that has gone away to restart or upgrade, for `--wait`.
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { WAIT_INTERVAL } from '../platform/settings/wait.ts';
import { hasCode } from '../util/errors.ts';
import { duration, timerMs } from '../util/values.ts';
import type { Context } from './context.ts';
import type { Verification } from './plan.ts';

const USUAL_WAIT_SECONDS = 900;

export const waitInputs = {
  wait: z.boolean().optional().describe('Follow the device until it is back'),
  wait_timeout_seconds: duration
    .optional()
    .describe('Wait, and give up after this long rather than after 15m'),
};

/** How long the caller wants to wait, in seconds; zero for not at all. */
export function waitSeconds(input: z.output<z.ZodObject<typeof waitInputs>>): number {
  return input.wait_timeout_seconds ?? (input.wait ? USUAL_WAIT_SECONDS : 0);
}

/**
 * Looks until the answer is other than `accepted`. The device may be the console itself, or the
 * way to it, so no answer at all is expected for a time. Running out of time is a mismatch.
 */
export async function follow(
  { signal, settings, progress }: Context,
  seconds: number,
  look: () => Promise<Verification>,
): Promise<Verification> {
  const started = Date.now();
  for (;;) {
    const seen = await look().catch(whileAway);
    if (seen.status !== 'accepted' || seconds === 0) return seen;
    const waited = (Date.now() - started) / 1000;
    if (waited >= seconds) {
      return { status: 'mismatch', detail: `Gave up after ${seconds}s. ${seen.detail ?? ''}` };
    }
    progress({ done: Math.floor(waited), total: Math.ceil(seconds), message: seen.detail });
    const pause = Math.min(settings.get(WAIT_INTERVAL), seconds - waited);
    await sleep(timerMs(pause), undefined, { signal });
  }
}

function whileAway(error: unknown): Verification {
  const away = ['unreachable', 'timeout', 'unavailable', 'console_offline'] as const;
  if (!hasCode(error, ...away, 'bad_response', 'rate_limited')) throw error;
  return { status: 'accepted', detail: error.message };
}
