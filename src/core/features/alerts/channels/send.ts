// One attempt to hand a message to a channel's service.
import { requestOnce } from '../../../platform/http/request-once.ts';
import { retryAfterSeconds } from '../../../platform/http/retry.ts';
import type { Runtime } from '../../../platform/runtime.ts';
import { messageOf } from '../../../util/errors.ts';
import type { AlertMessage } from '../message.ts';
import { type ChannelAddress, type ChannelType, DeliveryFailure } from './channel-type.ts';
import { HTTP_FORMATS } from './http-formats.ts';

const INVALID_MESSAGE_STATUSES = [400, 413, 422];

/** A mail server may pause before its greeting. Over HTTP, the first retry starts within 10 s. */
export const timeoutMsOf = (type: ChannelType) => (type === 'email' ? 30_000 : 8000);

export async function sendMessage(
  runtime: Runtime,
  type: ChannelType,
  address: ChannelAddress,
  message: AlertMessage,
  served: string[] = [],
): Promise<void> {
  const timeoutMs = timeoutMsOf(type);
  if (type === 'email') {
    const { sendEmail } = await import('./email.ts');
    return sendEmail({ runtime, address, message, timeoutMs, served });
  }
  const request = HTTP_FORMATS[type](message, address);
  if (!request) return;
  const reply = await requestOnce(runtime, address.url, {
    method: 'POST',
    ...request,
    timeoutSeconds: timeoutMs / 1000,
  }).catch((error: unknown) => {
    throw new DeliveryFailure(messageOf(error));
  });
  if (reply.status >= 200 && reply.status < 300) return;
  // The reply's body is left out, since it may repeat the address.
  throw new DeliveryFailure(`The service answered ${reply.status}.`, {
    retryAfterMs: (retryAfterSeconds(reply) ?? 0) * 1000,
    rejected: INVALID_MESSAGE_STATUSES.includes(reply.status),
  });
}
