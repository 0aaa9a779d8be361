import { setImmediate } from 'node:timers/promises';

let lastTurn: Promise<void> = Promise.resolve();

/**
 * Call before milliseconds of computing in a sweep. Each caller gets a turn of the event loop to
 * itself, so requests to other controllers go out in between. Otherwise a sweep's slots fall into
 * step: all compute while nothing is being sent, and then all wait.
 */
export function yieldToRequests(): Promise<void> {
  lastTurn = lastTurn.then(() => setImmediate());
  return lastTurn;
}
