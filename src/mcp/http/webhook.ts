import { createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import readBody from 'raw-body';
import { digestOf } from '../../core/auth/token-text.ts';
import { verifyAccessDelivery } from '../../core/features/events/access-delivery.ts';
import { decodeAccessEvent } from '../../core/features/events/access-events.ts';
import { decodeEvents } from '../../core/features/events/decode.ts';
import { receiveEvents } from '../../core/features/events/receive.ts';
import { parseJson } from '../../core/platform/files/document.ts';
import { decodeText } from '../../core/platform/files/text.ts';
import type { Runtime } from '../../core/platform/runtime.ts';
import { MCP_MAX_REQUEST_BYTES } from '../../core/platform/settings/mcp.ts';
import { type ErrorCode, UnifiError } from '../../core/util/errors.ts';
import { bearerOf } from './gate.ts';
import { sendJson } from './reply.ts';
import type { Route } from './route.ts';

const STATUS_OF: Partial<Record<ErrorCode, number>> = {
  invalid_input: 400,
  ambiguous: 400,
  auth: 401,
  not_found: 404,
  limit_exceeded: 413,
  rate_limited: 429,
};

export function webhookRoute(runtime: Runtime, secret: string): Route {
  return deliveryRoute(async (request, { searchParams }) => {
    const bytes = await provenBody(request, secret, runtime);
    const { controller, site } = Object.fromEntries(searchParams);
    return receiveEvents(runtime, decodeEvents(parsed(bytes, runtime)), { controller, site });
  });
}

export function accessWebhookRoute(runtime: Runtime): Route {
  return deliveryRoute(async (request, { searchParams }) => {
    const { controller, bytes } = await verifyAccessDelivery(
      runtime,
      searchParams.get('controller'),
      String(request.headers.signature),
      () => bodyOf(request, runtime),
    );
    return receiveEvents(runtime, [decodeAccessEvent(parsed(bytes, runtime))], { controller });
  });
}

const parsed = (bytes: Buffer, { settings }: Runtime) =>
  parseJson(decodeText(bytes, 'The body'), 'The body', settings);

function deliveryRoute(
  receive: (request: IncomingMessage, url: URL) => ReturnType<typeof receiveEvents>,
): Route {
  return {
    methods: ['POST'],
    async handle({ request, response, url }) {
      try {
        const counts = await receive(request, url);

        sendJson(response, 200, { status: counts.stored > 0 ? 'success' : 'duplicate', ...counts });
      } catch (error) {
        const status = error instanceof UnifiError && STATUS_OF[error.code];
        if (!status) throw error;
        const { code, message, hint } = error;
        sendJson(response, status, { error: { code, message, hint } });
        // What is left of the body is dropped as it comes, so that the sender gets to read the reply.
        request.resume();
      }
    },
  };
}

/** A request that offers no proof at all is refused unread. */
async function provenBody(request: IncomingMessage, secret: string, runtime: Runtime) {
  const bearer = bearerOf(request);
  const knowsSecret = bearer !== undefined && same(bearer, secret);
  const signature = request.headers['x-unifi-signature'];
  if (!knowsSecret && typeof signature !== 'string') throw unproven();

  const bytes = await bodyOf(request, runtime);

  const expected = createHmac('sha256', secret).update(bytes).digest('hex');
  if (!knowsSecret && !same(String(signature), expected)) throw unproven();
  return bytes;
}

function bodyOf(request: IncomingMessage, { settings }: Runtime): Promise<Buffer> {
  const limit = settings.get(MCP_MAX_REQUEST_BYTES);
  const length = request.headers['content-length'] ?? null;
  return readBody(request, { limit, length }).catch((cause: unknown) => {
    if ((cause as readBody.RawBodyError).type !== 'entity.too.large') {
      throw new UnifiError('invalid_input', 'The body was cut off.', { hint: 'Send it again.' });
    }
    throw new UnifiError('limit_exceeded', `The body is longer than ${limit} bytes.`, {
      hint: `Send less, or raise ${MCP_MAX_REQUEST_BYTES.name}.`,
    });
  });
}

function same(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(digestOf(given)), Buffer.from(digestOf(expected)));
}

function unproven(): UnifiError {
  return new UnifiError('auth', 'The request is not signed with the webhook secret.', {
    hint: 'Send "Authorization: Bearer SECRET", or the HMAC-SHA256 of the body in X-UniFi-Signature.',
  });
}
