// Firmware changes a field's type or drops it without notice. What cannot be read is null.
import { normaliseMac } from '../../util/identifiers.ts';
import { isObject, type JsonObject } from '../../util/values.ts';

export function text(value: unknown): string | null {
  if (typeof value === 'number') return String(value);
  return typeof value === 'string' && value !== '' ? value : null;
}

export function number(value: unknown): number | null {
  const parsed = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof parsed === 'number' && Number.isFinite(parsed) ? parsed : null;
}

export function boolean(value: unknown): boolean | null {
  if (value === true || value === 'true' || value === 1) return true;
  return value === false || value === 'false' || value === 0 ? false : null;
}

export function mac(value: unknown): string | null {
  return typeof value === 'string' ? normaliseMac(value) : null;
}

/** An ISO time from seconds since 1970. */
export function epochTime(value: unknown): string | null {
  const seconds = number(value);
  return seconds ? new Date(seconds * 1000).toJSON() : null;
}

export function isoTime(value: unknown): string | null {
  return typeof value === 'string' ? new Date(value).toJSON() : null;
}

/** An ISO time from milliseconds since 1970. */
export function epochMillisTime(value: unknown): string | null {
  return new Date(number(value) ?? NaN).toJSON();
}

export function object(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function objects(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function texts(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

/** The sum of those that are known; null if none is. */
export function sum(values: unknown[]): number | null {
  const known = values.map(number).filter((value) => value !== null);
  return known.length > 0 ? known.reduce((total, value) => total + value) : null;
}

/** A figure in another unit, to so many decimal places. */
export function rounded(value: number | null, factor = 1, places = 1): number | null {
  return value === null ? null : Math.round(value * factor * 10 ** places) / 10 ** places;
}
