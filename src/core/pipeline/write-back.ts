// A model is shown names cleaned and cut short. One that edits an object and sends it back whole
// would replace the real name with that copy, and so rename an SSID under all of its clients.
import { isCommandLine } from '../tool/caller.ts';
import { cleanedValues } from '../tool/cleaned-values.ts';
import type { Step } from '../tool/plan.ts';
import { invalid } from '../util/errors.ts';
import { cleanName, looksTruncated, withoutInvisible } from '../util/untrusted-text.ts';
import type { Call } from './call-state.ts';

export async function refuseCleanedValues(call: Call, steps: Step<unknown>[]): Promise<void> {
  if (isCommandLine(call.caller)) return;
  const shown = await call.runtime.use(cleanedValues);
  const copies = steps.flatMap(({ diff, request, before }) => {
    if (diff) return diff.flatMap(({ from, to }) => cleanedCopiesIn(to, from));
    if (before !== undefined) return cleanedCopiesIn(request?.body, before);
    // A raw request or an upstream tool reads nothing first, so there is no real value to compare.
    return stringsIn(request?.body).filter((text) => shown.has(text) || looksTruncated(text));
  });
  const copy = copies.find(Boolean);
  if (copy === undefined) return;
  throw invalid(
    `${JSON.stringify(cleanName(copy))} is a cleaned copy of the real value, and would overwrite it, so nothing was sent.`,
    'Leave that field out to keep the real value, or give a different one. A person can set exactly this one on the command line.',
  );
}

function cleanedCopiesIn(written: unknown, current: unknown): string[] {
  const real = new Set(stringsIn(current));
  const cleaned = new Set([...real].flatMap((text) => [cleanName(text), withoutInvisible(text)]));
  return stringsIn(written).filter(
    (text) => !real.has(text) && (cleaned.has(text) || looksTruncated(text)),
  );
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
