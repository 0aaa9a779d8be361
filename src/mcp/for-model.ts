// The last step before a result or an error is paged and sent.
import { cleanedValues } from '../core/tool/cleaned-values.ts';
import type { ToolEntry } from '../core/tool/entry.ts';
import type { JsonObject } from '../core/util/values.ts';
import type { Exchange } from './exchange.ts';
import { cleanResult, cleanUpstream } from './untrusted.ts';

/** Cleans what strangers wrote, and remembers each altered value so that it is not written back. */
export async function cleanForModel(
  { host }: Exchange,
  result: JsonObject,
  called: ToolEntry | undefined,
): Promise<JsonObject> {
  const shown = await host.runtime.use(cleanedValues);
  const clean = called?.server ? cleanUpstream : cleanResult;
  return clean(result, (cleaned) => shown.set(cleaned, true));
}
