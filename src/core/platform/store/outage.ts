import { UnifiError } from '../../util/errors.ts';

/** The database server cannot be reached, as opposed to its refusing a statement. */
export class StoreOutage extends UnifiError {
  constructor(message: string, cause: unknown) {
    super('store_error', message, {
      hint: 'Check that it is running and that its address is right. A running unifi reconnects by itself.',
      cause,
    });
  }
}

/** For a read that a call can do without: gives `fallback` during an outage. */
export async function duringOutage<T>(fallback: T, read: Promise<T>): Promise<T> {
  try {
    return await read;
  } catch (error) {
    if (error instanceof StoreOutage) return fallback;
    throw error;
  }
}
