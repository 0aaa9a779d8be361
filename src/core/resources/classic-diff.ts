// The part of a classic request that a diff in the Integration API's shape would leave out.
import { diffFields, type FieldChange, type Sets } from '../tool/diff.ts';
import type { JsonObject } from '../util/values.ts';
import type { ClassicAdapter } from './classic-adapter.ts';
import { related } from './conform.ts';
import { setAt } from './edits.ts';

interface ClassicWrite {
  /** Absent for a creation. */
  stored: JsonObject | undefined;
  next: JsonObject;
  /** The changes that the plan already lists. */
  listed: FieldChange[];
}

/** A change for each field that differs in the row, and causes none of the listed ones. */
export function classicOnlyChanges(
  adapter: ClassicAdapter,
  { stored, next, listed }: ClassicWrite,
  sets?: Sets,
): FieldChange[] {
  const prefix = adapter.backEnd.fields ? 'classic.' : '';
  const isListed = (path: string) => listed.some(({ field }) => related(field, path));
  const shown = adapter.show(next);
  const changes = diffFields(adapter.sendable(stored ?? {}), adapter.sendable(next), '', sets);
  return changes.flatMap(({ field, from, to }) => {
    if (isListed(prefix + field)) return [];
    // A new row has no old value to try, and an absent switch is shown as its default.
    const other = !stored && typeof to === 'boolean' ? !to : from;
    const without = adapter.show(setAt(next, field.split('.'), other) as JsonObject);
    const caused = diffFields(without, shown, '', sets);
    return caused.some((one) => isListed(one.field)) ? [] : { field: prefix + field, from, to };
  });
}
