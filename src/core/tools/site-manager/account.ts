// What the tools of a cloud account share: reading, naming, and previews that could not read.
import * as z from 'zod';
import { choose, type Naming, noId } from '../../choose.ts';
import { hasCode, UnifiError } from '../../errors.ts';
import type { AccountContext } from '../../pipeline/context.ts';
import { diffFields } from '../../pipeline/diff.ts';
import type { FieldChange, Verification } from '../../pipeline/plan.ts';
import { text } from '../../unifi/decode/fields.ts';
import { recordIn, rowsIn } from '../../unifi/envelope.ts';
import type { JsonObject } from '../../values.ts';

export const reference = (description: string) =>
  z.string().trim().min(1).max(256).describe(description);

export const isUuid = (text: string) => z.guid().safeParse(text).success;

export async function getRecord({ cloud, controller }: AccountContext, path: string) {
  return recordIn(await cloud.request({ path }), controller.name);
}

export async function getRows({ cloud, controller }: AccountContext, path: string) {
  return rowsIn(await cloud.request({ path }), controller.name);
}

/** The id that a person means. A UUID is taken at its word, since a key may be unable to list. */
export async function idOf(
  query: string,
  list: () => Promise<JsonObject[]>,
  naming: Naming,
): Promise<string> {
  if (isUuid(query)) return query.toLowerCase();
  const id = text(choose(await list(), query, naming)[naming.id ?? 'id']);
  if (id === null) throw noId(naming.kind, query, naming.where);
  return id;
}

/** For a read that a tool can do without. Being told that there is no such thing still fails. */
export async function ifReadable<T>(
  reading: Promise<T>,
  warnings: string[] = [],
): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    const final = hasCode(error, 'not_found', 'invalid_input', 'interrupted', 'internal');
    if (final || !(error instanceof UnifiError)) throw error;
    warnings.push(`The current state could not be read. ${error.message}`);
    return undefined;
  }
}

/** For what only adorns a result, such as a name beside an id. */
export function orElse<T, Fallback>(
  reading: Promise<T>,
  fallback: Fallback,
): Promise<T | Fallback> {
  return reading.catch((error: unknown) => {
    if (error instanceof UnifiError && error.code !== 'interrupted') return fallback;
    throw error;
  });
}

/** How `current` differs from `wanted`, in the fields that `wanted` has. */
export function changesTo(current: JsonObject, wanted: JsonObject): FieldChange[] {
  const names = Object.keys(wanted);
  return diffFields(Object.fromEntries(names.map((name) => [name, current[name]])), wanted);
}

export function verdictOn(current: JsonObject, wanted: JsonObject): Verification {
  const mismatches = changesTo(current, wanted).map(({ field, from, to }) => ({
    field,
    expected: to,
    actual: from,
  }));
  return mismatches.length > 0 ? { status: 'mismatch', mismatches } : { status: 'verified' };
}
