// The page's words. Its reader may be a customer, so they hold no address and no error message.
import { formatLength } from '../../../util/durations.ts';

const inUtc = (options: Intl.DateTimeFormatOptions) => {
  const format = new Intl.DateTimeFormat('en-GB', { ...options, timeZone: 'UTC' });
  return (time: number) => format.format(time);
};

export const shortDate = inUtc({ day: 'numeric', month: 'short' });
export const longDate = inUtc({ day: 'numeric', month: 'long', year: 'numeric' });
export const dateAndTime = inUtc({ dateStyle: 'medium', timeStyle: 'short' });

export const lengthOf = (milliseconds: number) => formatLength(milliseconds / 1000);

export const STATE_NAMES = {
  ok: 'Healthy',
  degraded: 'Degraded',
  down: 'Down',
  unknown: 'Unknown',
};

const REASONS: Record<string, string> = {
  unreachable: 'The console did not answer',
  console_offline: 'The console was not connected to the cloud',
  gateway_offline: 'Gateway offline',
  auth: 'The console refused the monitoring credentials',
  certificate: "The console's certificate was not trusted",
  not_checked: 'Not checked yet',
};

export function explain({ reason, detail }: { reason: string | null; detail: string | null }) {
  if (reason === null) return null;
  if (reason === 'device_offline' || reason === 'wan_down') return detail;
  return REASONS[reason] ?? 'The console gave no usable answer';
}
