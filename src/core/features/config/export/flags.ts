// Finds the flags that describe an object. A flag only maps a value to fields, so each is tried with
// the values that the object holds, and kept where it gives back the object's own fields.
import * as z from 'zod';
import { type Flag, setAt } from '../../../resources/edits.ts';
import { isObject, type JsonObject } from '../../../util/values.ts';
import { byPath, canonical, differingPaths } from '../capture.ts';
import type { ConfigSection } from '../sections.ts';

interface Described {
  flags: JsonObject;
  /** What the flags leave unsaid, by dotted path. */
  fields: JsonObject;
}

/** `named` is what the entry's name already says. */
export function describeWithFlags(
  { flags: all, nameFlag }: ConfigSection,
  object: JsonObject,
  named: JsonObject = {},
): Described {
  const flags: JsonObject = {};
  const values = valuesIn(object);
  let said = named;
  let unsaid = differingPaths(said, object);
  for (const [name, flag] of Object.entries(all)) {
    if (name === nameFlag || unsaid.length === 0) continue;
    let best: { value: unknown; next: JsonObject; settled: number } | undefined;
    for (const value of [...choicesOf(flag), ...values]) {
      const next = withFlag(flag, value, said);
      if (!next || next === said) continue;
      const left = new Set(differingPaths(next, object).map(({ field }) => field));
      const settled = unsaid.filter(({ field }) => !left.has(field)).length;
      if (settled <= (best?.settled ?? 0)) continue;
      const again = withFlag(flag, value, object);
      if (again && differingPaths(again, object).length === 0) best = { value, next, settled };
    }
    if (!best) continue;
    flags[name] = best.value;
    said = best.next;
    unsaid = differingPaths(said, object);
  }
  return { flags, fields: Object.fromEntries(unsaid.map(({ field, to }) => [field, to])) };
}

/** Undefined where the flag does not take this value. */
function withFlag(flag: Flag, value: unknown, object: JsonObject): JsonObject | undefined {
  const parsed = flag.schema.safeParse(value);
  if (!parsed.success) return undefined;
  try {
    return Object.entries(flag.values(parsed.data, object)).reduce(
      (whole, [path, one]) => setAt(whole, path.split('.'), one) as JsonObject,
      object,
    );
  } catch {
    return undefined;
  }
}

const choicesOf = ({ schema }: Flag): unknown[] =>
  schema instanceof z.ZodEnum ? schema.options : [true, false];

function valuesIn(object: JsonObject): unknown[] {
  const leaves = Object.values(byPath(object)).filter((one) => typeof one !== 'boolean');
  const texts = leaves.filter((one) => typeof one === 'string');
  const all = [...leaves, ...texts.map((one) => one.toLowerCase()), ...joinedValues(object)];
  return [...new Map(all.map((one) => [canonical(one), one])).values()];
}

/** The flags that are written as one text and stored as two fields. */
function joinedValues(value: unknown): string[] {
  if (!isObject(value)) return [];
  const { hostIpAddress, prefixLength, start, stop } = value;
  return [
    ...(typeof hostIpAddress === 'string' ? [`${hostIpAddress}/${String(prefixLength)}`] : []),
    ...(typeof start === 'string' ? [`${start}-${String(stop)}`] : []),
    ...Object.values(value).flatMap(joinedValues),
  ];
}
