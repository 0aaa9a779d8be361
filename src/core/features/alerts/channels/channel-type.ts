// What every type of channel provides.
import type { Runtime } from '../../../platform/runtime.ts';
import { UnifiError } from '../../../util/errors.ts';
import type { AlertMessage } from '../message.ts';

export const CHANNEL_TYPES = ['webhook', 'slack', 'teams', 'email', 'pagerduty', 'ntfy'] as const;
export type ChannelType = (typeof CHANNEL_TYPES)[number];

/** The part of a channel that is stored encrypted. */
export interface ChannelAddress {
  url: string;
  key?: string | undefined;
  to?: string[] | undefined;
  from?: string | undefined;
}

export interface Delivery {
  runtime: Runtime;
  address: ChannelAddress;
  message: AlertMessage;
  timeoutMs: number;
  /** From the `RecipientsRefused` of an earlier attempt. */
  served: string[];
}

/** Its message is stored and shown, so it holds no part of the channel's address. */
export class DeliveryFailure extends UnifiError {
  readonly retryAfterMs: number | undefined;
  /** The service found fault with this message, and may take others. */
  readonly rejected: boolean;

  constructor(message: string, how: { retryAfterMs?: number; rejected?: boolean } = {}) {
    super('unavailable', message, {
      hint: 'Check the service. To give its address or key again, use `unifi alert channel update`.',
    });
    this.retryAfterMs = how.retryAfterMs;
    this.rejected = how.rejected ?? false;
  }
}

/** Some of a mail's recipients have it, and the server refused the others. */
export class RecipientsRefused extends DeliveryFailure {
  /** Digests of those who have it. */
  readonly served: string[];
  /** No retry will help. */
  readonly permanent: boolean;

  constructor(message: string, served: string[], permanent: boolean) {
    super(message, { rejected: true });
    this.served = served;
    this.permanent = permanent;
  }
}
