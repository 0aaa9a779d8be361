import { renderOptions } from '../cli/output.ts';
import type { Session } from '../cli/session.ts';
import type { JsonObject } from '../core/util/values.ts';

/** A table shows the names of the objects that one refers to. Every other format keeps their ids. */
export async function namesInTables(input: JsonObject, flags: JsonObject, { runtime }: Session) {
  const { format, fields } = await renderOptions(flags, runtime);
  return format === 'table' && !fields ? { names: true, ...input } : input;
}
