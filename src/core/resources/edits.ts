// What a person asks to change, from flags, `set` and `input`, as values at paths.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { jsonObject } from '../tool/inputs.ts';
import { invalid } from '../util/errors.ts';
import { valueAt } from '../util/fields.ts';
import { isSecretField, redact, REDACTED } from '../util/redact.ts';
import { booleanIn, choiceSpelled } from '../util/spelling.ts';
import { isObject, type JsonObject } from '../util/values.ts';
import { type Path, problemsOf, refuse, type Schema, shapesAt } from './schema.ts';

/** A value of null removes the field. */
export type Edit = [path: Path, value: unknown];

/** A common field with an input of its own. */
export interface Flag {
  schema: z.ZodType;
  /** Values by dotted path. `current` is the object with the edits before this one. */
  values(given: unknown, current: JsonObject): JsonObject;
}

export type Flags = Record<string, Flag>;

export function flag<Value>(
  schema: z.ZodType<Value>,
  to: string | ((given: Value, current: JsonObject) => JsonObject),
): Flag {
  const values = typeof to === 'string' ? (given: unknown) => ({ [to]: given }) : to;
  return { schema, values };
}

export function editInputs(flags: Flags) {
  return {
    ...Object.fromEntries(
      Object.entries(flags).map(([name, { schema }]) => {
        return [name, schema.optional().meta({ ...schema.meta() })];
      }),
    ),
    set: z.record(z.string(), z.unknown()).optional().meta({
      description: 'Values by dotted path, in the names that `get` shows. null removes a field',
      format: 'pairs',
    }),
    input: jsonObject('Fields as the API takes them, merged in before the others').optional(),
  };
}

/** `current` with the edits that a tool's input asks for, and those edits. */
export function edit(current: JsonObject, input: JsonObject, flags: Flags, shape: Schema) {
  const edits: Edit[] = [];
  let wanted = current;
  const apply = (some: Edit[]) => {
    // What `get` printed may come back with its secrets hidden, which is no wish to change them.
    for (const [path, value] of some.filter((one) => !isHiddenCopy(one, current))) {
      edits.push([path, value]);
      wanted = setAt(wanted, path, value) as JsonObject;
    }
  };
  const byPath = (values: JsonObject) =>
    Object.entries(values).map(([path, value]): Edit => [path.split('.'), value]);

  if (isObject(input.input)) apply(leavesOf(input.input));
  for (const name of Object.keys(flags).filter((one) => input[one] !== undefined)) {
    apply(byPath(flags[name]?.values(input[name], wanted) ?? {}));
  }
  if (isObject(input.set)) {
    apply(byPath(input.set).map(([path, value]) => [path, typed(value, shapesAt(shape, path))]));
  }
  return { wanted, edits };
}

/** Refuses what would be wrong whatever the object now is, and so needs no request. */
export function checkEdits(input: JsonObject, flags: Flags, shape: Schema): void {
  // UniFi names some switches like secrets, such as `x_ssh_enabled`.
  const isSwitch = (path: string) => shapesAt(shape, path.split('.'))[0]?.type === 'boolean';
  const secret = Object.keys(isObject(input.set) ? input.set : {}).find(
    (path) => isSecretField(path) && !isSwitch(path),
  );
  if (secret) {
    throw invalid(
      `${secret} is a secret, which --set would leave in the shell's history.`,
      'Use its own flag, or give it in a file with --input @FILE.',
    );
  }
  // Without the object, a list's item has no list to go in.
  const whole = Object.entries(isObject(input.set) ? input.set : {});
  const { edits } = edit({}, { ...input, set: undefined }, flags, shape);
  for (const [dotted, value] of whole) {
    const path = dotted.split('.');
    edits.push([path, typed(value, shapesAt(shape, path))]);
  }
  refuse(
    edits.flatMap(([path, value]) => {
      if (value === null) return [];
      const verdicts = shapesAt(shape, path).map((candidate) =>
        problemsOf(candidate, value, path).filter(({ kind }) => kind === 'wrong'),
      );
      return verdicts.every((problems) => problems.length > 0) ? (verdicts[0] ?? []) : [];
    }),
  );
}

function isHiddenCopy([path, value]: Edit, current: JsonObject): boolean {
  return hasHidden(value) && isDeepStrictEqual(valueAt(redact(current), path.join('.')), value);
}

export const hasHidden = (value: unknown) => JSON.stringify(value).includes(REDACTED);

function leavesOf(object: JsonObject, path: Path = []): Edit[] {
  return Object.entries(object).flatMap(([key, value]): Edit[] =>
    isObject(value) && Object.keys(value).length > 0
      ? leavesOf(value, [...path, key])
      : [[[...path, key], value]],
  );
}

/** A copy with `value` at `path`. The original is not changed. */
export function setAt(parent: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const removing = value === null && rest.length === 0;
  if (Array.isArray(parent)) {
    if (!/^\d+$/.test(key) || Number(key) > parent.length) {
      throw invalid(
        `"${key}" is no position in a list of ${parent.length}.`,
        `Count from 0, use ${parent.length} to add an item, or give the whole list.`,
      );
    }
    const item = removing ? [] : [setAt(parent[Number(key)], rest, value)];
    return (parent as unknown[]).toSpliced(Number(key), 1, ...item);
  }
  const fields = isObject(parent) ? parent : {};
  const has = Object.hasOwn(fields, key);
  if (value === null && !has) return parent;
  if (removing) return Object.fromEntries(Object.entries(fields).filter(([name]) => name !== key));
  return { ...fields, [key]: setAt(has ? fields[key] : undefined, rest, value) };
}

/** Text as the field's own type, so that a name of 2024 stays text and a VLAN of 20 does not. */
function typed(value: unknown, shapes: Schema[]): unknown {
  if (typeof value !== 'string') return value;
  if (value === 'null') return null;
  const choices = shapes.flatMap(({ values = [] }) => values);
  const known = choiceSpelled(value, choices);
  if (known !== undefined) return known;
  if (shapes.some(({ type }) => type === 'string')) return value;
  const items = shapes.flatMap((shape) => shape.items ?? []);
  if (items.length > 0 && !value.startsWith('[')) {
    return value ? value.split(',').map((item) => typed(item.trim(), items)) : [];
  }
  if (shapes.some(({ type }) => type === 'boolean')) {
    return booleanIn(value) ?? value;
  }
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}
