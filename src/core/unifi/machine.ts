// Identifies a running machine. A restored backup copies the old controller's site ids, device
// MACs, names and `anonymous_controller_id`, so none of those is used.
import { UnifiError } from '../util/errors.ts';
import { type ApiRouter, classicSitePath } from './api-router.ts';
import type { Platform } from './api.ts';
import { mac, number, object, texts } from './decode/fields.ts';
import { succeeded } from './failures.ts';
import type { Boot, SiteIdentity } from './model.ts';
import { orError } from './probe.ts';

/** A UniFi OS console reports its own MAC without authentication. */
export async function readConsoleMac({ link }: ApiRouter): Promise<string | null> {
  const answer = await orError(link, link.send({ path: '/api/system', optional: true }));
  return answer instanceof UnifiError || !succeeded(answer) ? null : mac(object(answer.json).mac);
}

export async function readBoot(
  router: ApiRouter,
  platform: Platform,
  site: SiteIdentity,
): Promise<Boot | null> {
  const call = { path: `${classicSitePath(site)}/stat/sysinfo`, optional: true };
  const rows = await orError(router.link, router.classicRows(platform, call));
  const [info] = rows instanceof UnifiError ? [] : rows;
  const uptime = number(info?.uptime);
  if (uptime === null || uptime <= 0) return null;
  const seenAt = Date.now();
  return { startedAt: seenAt - uptime * 1000, seenAt, addresses: texts(info?.ip_addrs).sort() };
}
