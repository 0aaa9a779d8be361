// Schemas for values as people and MCP clients type them, shared by tool inputs and settings.
import * as z from 'zod';

const SECONDS_PER_UNIT: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };

/** The seconds in `30s`, `5m`, `2h`, `7d` or a bare number; undefined for anything else. */
export function parseSeconds(text: string): number | undefined {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)?$/i.exec(text.trim()) ?? [];
  const factor = SECONDS_PER_UNIT[unit.toLowerCase()];
  return amount && factor ? Number(amount) * factor : undefined;
}

const NOT_A_DURATION = 'expected a duration above zero, such as 30s, 5m, 2h or 7d';

/** A span of time, in seconds. */
export const duration = z
  .preprocess(
    (value) => (typeof value === 'string' ? (parseSeconds(value) ?? value) : value),
    z.number(NOT_A_DURATION).positive(NOT_A_DURATION),
  )
  .meta({ format: 'seconds' });

/** Node's timers overflow past 24 days, and then fire at once. */
export function timerMs(seconds: number): number {
  return Math.min(Math.ceil(seconds * 1000), 2 ** 31 - 1);
}

const isoMoment = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })]);

/** An ISO date or time (UTC unless it says otherwise), or a duration counted from now. */
function moment(direction: 1 | -1) {
  return z.string().transform((text, context) => {
    const seconds = parseSeconds(text);
    // Zod accepts an offset only after seconds.
    const iso = text
      .trim()
      .toUpperCase()
      .replace(' ', 'T')
      .replace(/(?<=T\d\d:\d\d)(?=[Z+-])/, ':00');
    const zoned = /T[\d:.]+$/.test(iso) ? `${iso}Z` : iso;
    const date = new Date(seconds === undefined ? zoned : Date.now() + direction * seconds * 1000);
    const wellFormed = seconds !== undefined || isoMoment.safeParse(iso).success;
    if (wellFormed && !Number.isNaN(date.getTime())) return date;
    context.addIssue(`"${text}" is not a time; use 2h, 7d, 2026-03-01 or 2026-03-01T09:30:00Z`);
    return z.NEVER;
  });
}

export const pastMoment = moment(-1);
export const futureMoment = moment(1);

const MOST_LABELS = 1000;

export const labels = z
  .record(
    z.string().regex(/^[^\s=,;][^=,;]{0,62}$/, 'a label name is 1 to 63 characters, without = , ;'),
    z.string().max(256),
  )
  .refine((given) => Object.keys(given).length <= MOST_LABELS, `expected at most ${MOST_LABELS}`);

export type Labels = z.infer<typeof labels>;
export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Without the undefined fields, which would overwrite others when spread. */
export function withoutBlanks<T extends object>(fields: T): Partial<T> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Partial<T>;
}

/** A variable that was filled from a file, as by Kubernetes, often ends with the file's line ending. */
export const withoutLineEnds = (secret: string) => secret.replace(/(?<![\r\n])[\r\n]+$/, '');
