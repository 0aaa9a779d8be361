import { UnifiError } from './errors.ts';
import { nearest } from './nearest.ts';
import { isObject, type JsonObject } from './values.ts';

/** The value at a dotted path, such as `uplink.deviceId`; undefined where there is none. */
export function valueAt(row: unknown, path: string): unknown {
  const step = firstStep(row, path);
  if (!step) return undefined;
  return step.rest === undefined ? step.value : valueAt(step.value, step.rest);
}

/** The rows of a list result; undefined for any other result. */
export function rowsOf(result: unknown): JsonObject[] | undefined {
  return isObject(result) && Array.isArray(result.data) ? (result.data as JsonObject[]) : undefined;
}

/** Keeps only the given fields of one object, or of each row of a list. */
export function selectFields(result: unknown, fields: readonly string[]): unknown {
  if (fields.length === 0 || !isObject(result)) return result;
  const rows = rowsOf(result);
  checkFields(rows ?? [result], fields);
  return rows ? { ...result, data: rows.map((row) => pick(row, fields)) } : pick(result, fields);
}

/** Refuses a field that no row has. With no rows, there is nothing to tell a typo by. */
export function checkFields(rows: readonly unknown[], fields: readonly string[]): void {
  const unknown = fields.find((field) => rows.every((row) => valueAt(row, field) === undefined));
  if (unknown === undefined || rows.length === 0) return;
  const valid = namesIn(rows);
  const nested = valid.flatMap((name) =>
    namesIn(rows.slice(0, 100).map((row) => valueAt(row, name))).map((inner) => `${name}.${inner}`),
  );
  const [guess] = nearest(unknown, [...valid, ...nested], 1);
  throw new UnifiError('invalid_input', `There is no field "${unknown}".`, {
    hint: `${guess ? `Did you mean ${guess}? ` : ''}The fields are: ${valid.join(', ')}.`,
    details: { fields: valid },
  });
}

function namesIn(rows: readonly unknown[]): string[] {
  const names = new Set<string>();
  for (const row of rows.filter(isObject)) for (const name of Object.keys(row)) names.add(name);
  return [...names];
}

/** A key may itself hold dots, as a label's name can, so the longest one that exists wins. */
function firstStep(parent: unknown, path: string) {
  if (typeof parent !== 'object' || parent === null) return undefined;
  for (let end = path.length; end > 0; end = path.lastIndexOf('.', end - 1)) {
    const key = path.slice(0, end);
    if (!Object.hasOwn(parent, key)) continue;
    const rest = end < path.length ? path.slice(end + 1) : undefined;
    return { key, value: (parent as JsonObject)[key], rest };
  }
  return undefined;
}

function pick(row: unknown, paths: readonly string[]): JsonObject {
  const steps = paths.flatMap((path) => firstStep(row, path) ?? []);
  return Object.fromEntries(
    steps.map(({ key, value }) => {
      const inner = steps.filter((step) => step.key === key).map((step) => step.rest);
      const inPart = value !== null && inner.every((path) => path !== undefined);
      return [key, inPart ? pick(value, inner) : value];
    }),
  );
}
