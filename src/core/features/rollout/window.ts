// The hours of the day, in some time zone, in which steps may start.

const WINDOW = /^([01]?\d|2[0-3]):([0-5]\d)\s*[-–]\s*([01]?\d|2[0-4]):([0-5]\d)$/;
const DAY_MINUTES = 24 * 60;

/** Its ends in minutes after midnight; undefined for what is not a window, or is an empty one. */
export function parseWindow(text: string): { from: number; to: number } | undefined {
  const match = WINDOW.exec(text.trim());
  if (!match) return undefined;
  const minutes = (at: number) => Number(match[at]) * 60 + Number(match[at + 1]);
  const [from, to] = [minutes(1), minutes(3)];
  return from === to || to > DAY_MINUTES ? undefined : { from, to };
}

function clockIn(timeZone: string) {
  const time = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
  return new Intl.DateTimeFormat('en-GB', { timeZone, ...time });
}

export function isTimeZone(name: string): boolean {
  try {
    clockIn(name);
    return true;
  } catch {
    return false;
  }
}

/** Reads the zone's own clock each time, so a change to summer time needs no arithmetic. */
export function windowTest(window: string, timeZone: string): (at: number) => boolean {
  const ends = parseWindow(window);
  if (!ends) throw new Error(`"${window}" is not a window.`);
  const { from, to } = ends;
  const clock = clockIn(timeZone);
  return (at) => {
    const [hour = 0, minute = 0] = clock.format(at).split(':').map(Number);
    const now = hour * 60 + minute;
    return from < to ? now >= from && now < to : now >= from || now < to;
  };
}
