import { isObject, type JsonObject } from '../../core/util/values.ts';
import { formatTime, isIsoTime } from './time.ts';

/** What stands for a value that is unknown or empty. */
export const NOTHING = '-';

/** "45 s", "12 min", "3 h", "12 d". */
export function formatAge(seconds: number | null | undefined): string {
  if (typeof seconds !== 'number' || !Number.isFinite(seconds)) return NOTHING;
  if (seconds < 60) return `${Math.max(0, Math.floor(seconds))} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 2 * 86_400) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86_400)} d`;
}

const BYTE_UNITS = ['B', 'KB', 'MB', 'GB', 'TB', 'PB'];

/** "512 B", "1.5 MB", "20 GB", in steps of 1,024. */
export function formatBytes(bytes: number | null | undefined): string {
  if (typeof bytes !== 'number' || !Number.isFinite(bytes)) return NOTHING;
  let amount = bytes;
  let unit = 0;
  for (; Math.round(amount) >= 1024 && unit < BYTE_UNITS.length - 1; unit++) amount /= 1024;
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${BYTE_UNITS[unit] ?? ''}`;
}

/** "region=eu, tier=gold". */
export function formatLabels(labels: JsonObject | null | undefined, separator = ', '): string {
  return Object.entries(labels ?? {})
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join(separator);
}

/** Any value as a person reads it in one cell. It is not yet safe to print. */
export function formatValue(value: unknown): string {
  if (isIsoTime(value)) return formatTime(value);
  if (typeof value === 'string') return value || NOTHING;
  if (typeof value === 'number' || typeof value === 'bigint') return String(value);
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (value instanceof Date) return formatValue(value.toJSON());
  if (Array.isArray(value)) {
    return value.map(formatValue).join(value.every(isScalar) ? ', ' : '; ') || NOTHING;
  }
  return (isObject(value) && formatLabels(value)) || NOTHING;
}

export function isScalar(value: unknown): boolean {
  return typeof value !== 'object' || value === null || value instanceof Date;
}
