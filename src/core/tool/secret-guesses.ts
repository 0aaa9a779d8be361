// A plan that changes nothing would tell its caller that a secret which they gave is the stored one.
// So for a caller who may not read secrets, a given secret always counts as a change.
import { isDeepStrictEqual } from 'node:util';
import { replaceSecretsIn } from '../util/redact.ts';
import { isObject, type JsonObject } from '../util/values.ts';
import { mayReadSecrets } from './attendance.ts';
import type { Context } from './context.ts';

/**
 * What to compare `given` with in place of `stored`: a copy in which each secret that `given` repeats
 * is altered. Undefined where `stored` itself will do. The copy must never be sent to a controller.
 */
export function withGuessesWrong(
  stored: JsonObject,
  given: unknown,
  context: Context,
): JsonObject | undefined {
  if (mayReadSecrets(context) || context.caller.readsBack) return undefined;
  const text = JSON.stringify(given);
  const altered = replaceSecretsIn(stored, (secret) =>
    // It keeps its length and alphabet, so that it stays valid.
    text.includes(JSON.stringify(secret).slice(1, -1))
      ? `${secret.startsWith('1') ? '2' : '1'}${secret.slice(1)}`
      : secret,
  );
  return isDeepStrictEqual(altered, stored) ? undefined : altered;
}

/**
 * Keeps only the alterations that an edit overwrote. Otherwise a guess given for one field would show
 * as a change to another field that holds the same secret.
 */
export function whereOverwritten(
  altered: JsonObject,
  edited: JsonObject,
  stored: JsonObject,
): JsonObject {
  const fields = Object.entries(stored).map(([name, real]): [string, unknown] => {
    const [before, after] = [altered[name], edited[name]];
    if (isObject(before) && isObject(after) && isObject(real)) {
      return [name, whereOverwritten(before, after, real)];
    }
    return [name, isDeepStrictEqual(before, after) ? real : before];
  });
  return Object.fromEntries(fields);
}
