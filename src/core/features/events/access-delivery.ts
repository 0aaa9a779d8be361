// Deliveries from UniFi Access. Each webhook has a secret that Access chose, and lists to whoever has
// the token, so the secrets are read from the console and never stored.
import { createHmac, timingSafeEqual } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { Fleet } from '../../fleet/fleet.ts';
import { type Console, LOCAL_CONSOLE } from '../../fleet/model.ts';
import { Runtime, type Service } from '../../platform/runtime.ts';
import { readWebhooks } from '../../products/access/webhooks.ts';
import { messageOf, UnifiError } from '../../util/errors.ts';
import { MINUTE_MS } from '../../util/time.ts';

const MOST_SKEW_SECONDS = 300;
/** A signature that fails has the secrets read again, but no more often than this. */
const REREAD_AFTER_MS = 10_000;
/** How long a webhook that was deleted can still deliver. */
const SECRETS_KEPT_MS = 5 * MINUTE_MS;

interface WebhookSecrets {
  readAt: number;
  secrets: Promise<string[]>;
}

const knownSecrets: Service<LRUCache<string, WebhookSecrets>> = {
  open: () => new LRUCache({ max: 10_000 }),
};

const unsigned = () =>
  new UnifiError('auth', 'The request is not signed by an Access webhook of ours, or is too old.', {
    hint: "Make the webhook with `unifi access webhook create`, and check the console's clock.",
  });

/**
 * Checks a delivery's signature, and gives the controller that sent it with the body. The body is
 * read only for a known controller and a signature that is well formed and recent.
 */
export async function verifyAccessDelivery(
  runtime: Runtime,
  controllerId: string | null,
  header: string,
  readBody: () => Promise<Buffer>,
) {
  const [, seconds, digest] = /^t=(\d{1,12}),\s*v1=([\da-f]{64})$/i.exec(header) ?? [];
  if (!digest || Math.abs(Date.now() / 1000 - Number(seconds)) > MOST_SKEW_SECONDS)
    throw unsigned();
  const fleet = await Fleet.open(
    runtime,
    {},
    { signal: new AbortController().signal, mayWrite: false },
  );
  const controller = fleet.controllers().find(({ id }) => id === controllerId);
  const console =
    controller?.enabled && controller.access && controller.consoles.get(LOCAL_CONSOLE);
  if (!console) throw unsigned();

  const bytes = await readBody();
  const signs = (secret: string) =>
    timingSafeEqual(
      createHmac('sha256', secret)
        .update(`${seconds ?? ''}.`)
        .update(bytes)
        .digest(),
      Buffer.from(digest, 'hex'),
    );
  for (const mostAgeMs of [SECRETS_KEPT_MS, REREAD_AFTER_MS]) {
    if ((await secretsOf(fleet, console, mostAgeMs)).some(signs))
      return { controller: controller.name, bytes };
  }
  throw unsigned();
}

async function secretsOf(fleet: Fleet, console: Console, mostAgeMs: number): Promise<string[]> {
  const { runtime } = fleet;
  const { controller } = console;
  const cache = await runtime.use(knownSecrets);
  const known = cache.get(controller.id);
  if (known && Date.now() - known.readAt < mostAgeMs) return known.secrets;

  const read = async () => {
    const webhooks = await readWebhooks(await (await fleet.api(console)).access(), controller);
    return webhooks.flatMap(({ ours, secret }) => (ours && secret ? secret : []));
  };
  // A console that can send and cannot be asked keeps the secrets that it last had.
  const secrets = read().catch((error: unknown) => {
    runtime.warn(`The secrets of Access's webhooks could not be read. ${messageOf(error)}`);
    return known?.secrets ?? [];
  });
  cache.set(controller.id, { readAt: Date.now(), secrets });
  return secrets;
}
