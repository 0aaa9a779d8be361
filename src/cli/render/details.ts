import { isObject, type JsonObject } from '../../core/util/values.ts';
import { formatValue, isScalar } from './format.ts';
import { paint } from './paint.ts';
import { safe, safeLines } from './safe.ts';
import { withUnit } from './units.ts';
import type { Screen } from './view.ts';
import { widthOf } from './width.ts';

const INDENT = '  ';

/** One object as aligned name and value lines, with what is nested indented. Nothing is cut. */
export function details(value: unknown, screen: Screen): string {
  return isObject(value) ? objectLines(value, screen).join('\n') : safeLines(formatValue(value));
}

function objectLines(object: JsonObject, screen: Screen): string[] {
  const fields = Object.entries(object)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => withUnit(name, value))
    .map(([name, value]) => ({
      name: safe(name),
      value,
      nested: name === 'labels' ? [] : nestedLines(value, screen),
    }));
  const width = fields
    .filter(({ nested }) => nested.length === 0)
    .reduce((widest, { name }) => Math.max(widest, widthOf(name)), 0);
  return fields.flatMap(({ name, value, nested }) => {
    const label = paint('dim', name, screen);
    if (nested.length > 0) return [label, ...nested.map((line) => INDENT + line)];
    return `${label}${' '.repeat(width - widthOf(name))}  ${safe(formatValue(value))}`;
  });
}

/** No lines for a value that reads well beside its name. */
function nestedLines(value: unknown, screen: Screen): string[] {
  if (isScalar(value)) return [];
  if (isObject(value)) return objectLines(value, screen);
  const items = value as unknown[];
  if (items.every(isScalar)) return [];
  return items.flatMap((item) => {
    const [first = safe(formatValue(item)), ...rest] = nestedLines(item, screen);
    return [`- ${first}`, ...rest.map((line) => INDENT + line)];
  });
}
