// Shows a number in the unit that its field's name states.
import { formatLength } from '../../core/util/durations.ts';
import { formatBytes } from './format.ts';
import { formatTime } from './time.ts';

const SECONDS = /(Sec|Seconds|_seconds)$/;
const ELAPSED = /^(uptime|age)(Sec|Seconds|_seconds)?$/;
const BYTES = /(Bytes|_bytes)$/;
const MOMENT = /(At|_at|Time|_time)$|^last[A-Z_]/;
/** September 2001. A smaller number is a count or a duration, not milliseconds since 1970. */
const EARLIEST_MS = 1e12;

/** A field as a person reads it: `uptimeSec 4345242` is `uptime 50 d 7 h`. */
export function withUnit(name: string, value: unknown): [name: string, value: unknown] {
  if (typeof value !== 'number' || value < 0) return [name, value];
  if (ELAPSED.test(name)) return [name.replace(SECONDS, ''), formatLength(value)];
  // A setting keeps its name and its exact number, which `--set` takes.
  if (SECONDS.test(name) && value >= 60) return [name, `${value} (${formatLength(value)})`];
  if (BYTES.test(name)) return [name, formatBytes(value)];
  return [name, MOMENT.test(name) && value >= EARLIEST_MS ? formatTime(value) : value];
}
