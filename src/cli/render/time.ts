// The one way in which tables and text show a time.

const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

export const isIsoTime = (value: unknown): value is string =>
  typeof value === 'string' && ISO_TIME.test(value);

/**
 * Local time with its offset: "2026-03-01 10:30+01:00", or "2026-03-01 09:30Z" in UTC. The offset
 * stays so that it can be pasted into a command, which reads a time without one as UTC.
 */
export function formatTime(time: string | number, precision: 'minute' | 'second' = 'minute') {
  const date = new Date(time);
  const offset = -date.getTimezoneOffset();
  const local = new Date(date.getTime() + offset * 60_000);
  if (Number.isNaN(local.getTime())) return String(time);
  const clock = local.toISOString().slice(0, precision === 'minute' ? 16 : 19);
  return clock.replace('T', ' ') + formatOffset(offset);
}

function formatOffset(minutes: number): string {
  if (minutes === 0) return 'Z';
  const clock = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return (minutes < 0 ? '-' : '+') + clock;
}
