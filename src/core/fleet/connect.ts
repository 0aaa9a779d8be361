import { SharedRateLimiter } from '../platform/redis/rate-limiter.ts';
import { redisService } from '../platform/redis/service.ts';
import type { Service } from '../platform/runtime.ts';
import { EXPECTED_REPLICAS } from '../platform/settings/http.ts';
import { storeService } from '../platform/store/service.ts';
import { vaultService } from '../platform/store/vault.ts';
import type { Connection, Credential } from '../unifi/api.ts';
import type { Clients } from '../unifi/clients.ts';
import { UnifiError } from '../util/errors.ts';
import type { Controller } from './model.ts';

export const clientsService: Service<Clients> = {
  async open(runtime) {
    const [{ Clients }, { StoredLogins }] = await Promise.all([
      import('../unifi/clients.ts'),
      import('./logins.ts'),
    ]);
    const logins = new StoredLogins(
      await runtime.use(storeService),
      await runtime.use(vaultService),
    );
    const { settings, addressOverride, askForCode } = runtime;
    const redis = await runtime.use(redisService);
    const rateLimiter = redis && new SharedRateLimiter(redis, settings.get(EXPECTED_REPLICAS));
    return new Clients({ settings, logins, addressOverride, rateLimiter, askForCode });
  },
  close: (clients) => clients.close(),
};

export function connectionOf(controller: Controller): Connection {
  const { id, revision, name, type, url, fingerprint, ca, insecure, platform } = controller;
  const trust = { fingerprint, ca, insecure };
  const credential = () => controller.secrets();
  const own = {
    id,
    revision,
    name,
    type,
    url,
    ...trust,
    platform,
    proxy: proxyOf(controller),
    credential,
  };
  const access = controller.access && {
    ...own,
    ...controller.access,
    id: `${id}/access`,
    credential: () => accessCredential(controller),
  };
  return { ...own, access };
}

function accessCredential(controller: Controller): Credential {
  const { access } = controller.secrets();
  if (access && access.url === controller.access?.url) return { apiKey: access.token };
  const { name } = controller;
  throw new UnifiError(
    'credential_key',
    `${name}: its Access token was saved for another address.`,
    {
      hint: `Check the address, and save the token again with \`unifi controller update ${name}\`.`,
    },
  );
}

/** The proxy's password is stored with the secrets, apart from its address. */
function proxyOf(controller: Controller): string | null {
  if (!controller.proxy?.includes('@')) return controller.proxy;
  const proxy = new URL(controller.proxy);
  proxy.password = controller.secrets().proxyPassword ?? '';
  return proxy.href;
}
