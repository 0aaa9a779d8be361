import { hasCode } from '../util/errors.ts';

/** Undefined where this version of Network lacks the classic path, or does not understand the request. */
export function unlessAbsent<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error: unknown) => {
    const isRefused = hasCode(error, 'api_error') && (error.status ?? 500) < 500;
    if (isRefused || hasCode(error, 'not_found', 'forbidden')) return undefined;
    throw error;
  });
}
