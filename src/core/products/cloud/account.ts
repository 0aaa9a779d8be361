// What the tools of a cloud account share: reading, naming, and previews that could not read.
import * as z from 'zod';
import type { AccountContext } from '../../tool/context.ts';
import type { FieldChange } from '../../tool/diff.ts';
import { diffFields } from '../../tool/diff.ts';
import type { Verification } from '../../tool/plan.ts';
import { text } from '../../unifi/decode/fields.ts';
import { recordIn, rowsIn } from '../../unifi/envelope.ts';
import { choose, type Naming, noId } from '../../util/choose.ts';
import { hasCode, UnifiError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';

export const reference = (description: string) =>
  z.string().trim().min(1).max(256).describe(description);

export const isUuid = (text: string) => z.guid().safeParse(text).success;

export async function getRecord({ cloud, controller }: AccountContext, path: string) {
  return recordIn(await cloud.request({ path }), controller.name);
}

export async function getRows({ cloud, controller }: AccountContext, path: string) {
  return rowsIn(await cloud.request({ path }), controller.name);
}

/**
 * Resolves a name to an id. A UUID is accepted unchecked, since the key may not be allowed to list.
 */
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

/** For an optional read. A "not found" error is still thrown. */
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
