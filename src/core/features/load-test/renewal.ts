// Logs in again during a run, before the token expires. This process does it rather than wrk, so
// that the certificate is checked each time and the password never reaches wrk.
import { setTimeout as sleep } from 'node:timers/promises';
import { UnifiError } from '../../util/errors.ts';
import { timerMs } from '../../util/values.ts';
import type { LoginSession } from './auth.ts';
import { MIN_RENEWAL_SECONDS } from './input.ts';
import type { HeaderMap } from './request.ts';

/** In a row. An account may be locked after more. */
const MAX_FAILURES = 3;

/** Half the lifetime, which leaves the other half for retries and for requests in flight. */
export function renewalInterval({ lifetime }: LoginSession, fixed: number | undefined): number {
  return Math.max(MIN_RENEWAL_SECONDS, fixed ?? (lifetime ?? Infinity) / 2);
}

export class LoginRenewal {
  count = 0;
  readonly warnings: string[] = [];
  readonly #logIn: (signal: AbortSignal) => Promise<LoginSession>;
  readonly #fixedInterval: number | undefined;
  #session: LoginSession;

  constructor(
    first: LoginSession,
    logIn: (signal: AbortSignal) => Promise<LoginSession>,
    fixedInterval: number | undefined,
  ) {
    this.#session = first;
    this.#logIn = logIn;
    this.#fixedInterval = fixedInterval;
  }

  /** Never rejects: a failure becomes a warning, and the load goes on with the last token. */
  async runUntil(signal: AbortSignal, publish: (headers: HeaderMap) => void): Promise<void> {
    for (let failures = 0; ;) {
      const interval = renewalInterval(this.#session, this.#fixedInterval);
      try {
        await sleep(timerMs(failures > 0 ? interval / MAX_FAILURES : interval), null, { signal });
        this.#session = await this.#logIn(signal);
        publish(this.#session.headers);
        this.count++;
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        const known = error instanceof UnifiError ? error : undefined;
        const rejected = known?.status === 401 || known?.status === 403;
        if (!rejected && ++failures < MAX_FAILURES) continue;
        this.warnings.push(
          `The login could not be renewed, so later requests may have had an expired token. ${known?.message ?? ''}`.trim(),
        );
        return;
      }
    }
  }
}
