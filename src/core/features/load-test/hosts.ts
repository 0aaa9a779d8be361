// Where load may be sent. The vendor's cloud never; elsewhere only where the operator has said so.
import dns from 'node:dns';
import { BlockList, isIPv4, isIPv6 } from 'node:net';
import type { Fleet } from '../../fleet/fleet.ts';
import type { Controller } from '../../fleet/model.ts';
import { bareHost, HOST_NAME, isLoopback } from '../../platform/http/address.ts';
import { BENCH_ALLOW_HOSTS } from '../../platform/settings/bench.ts';
import { CLOUD_API_URL } from '../../platform/settings/registry.ts';
import type { Settings } from '../../platform/settings/settings.ts';
import { invalid, UnifiError } from '../../util/errors.ts';

const VENDOR_DOMAINS = ['ui.com', 'ubnt.com', 'ubiquiti.com'];

/** An origin in the one spelling that is compared. */
export interface HostAndPort {
  host: string;
  port: number;
}

const plainHost = (hostname: string) => bareHost(hostname).toLowerCase().replace(/\.+$/, '');

export function placeOf(url: string): HostAndPort {
  const { hostname, port, protocol } = new URL(url);
  return { host: plainHost(hostname), port: Number(port) || (protocol === 'https:' ? 443 : 80) };
}

function isVendorName(hostname: string): boolean {
  return VENDOR_DOMAINS.some((domain) => `.${plainHost(hostname)}`.endsWith(`.${domain}`));
}

/** Parts a URL into its origin and the rest, which is left exactly as it was typed. */
export function splitUrl(text: string): { origin: string; path: string } {
  const [, scheme, authority = '', rest = ''] = /^(https?):\/\/([^/?#]*)(.*)$/is.exec(text) ?? [];
  if (authority.includes('@')) {
    throw invalid(
      'A URL cannot hold a user name or password.',
      'Remove everything before the @, and use basic authentication.',
    );
  }
  const origin = `${scheme ?? ''}://${authority}`;
  const url = !/[\s\\%]/.test(origin) && URL.canParse(origin) ? new URL(origin) : undefined;
  if (!url || url.port === '0' || !(url.hostname.startsWith('[') || HOST_NAME.test(url.hostname))) {
    throw invalid(
      'That is not an http:// or https:// URL.',
      'Write it like http://localhost:8080/health. A path alone needs a controller.',
    );
  }
  if (isIPv4(url.hostname) && authority.split(':')[0] !== url.hostname) {
    throw invalid(
      `The host ${authority} is an unusual spelling of ${url.hostname}.`,
      'Write an address as four decimal numbers.',
    );
  }
  return { origin: url.origin, path: rest.startsWith('/') ? rest : `/${rest}` };
}

export class HostRule {
  readonly #fleet: Fleet;
  readonly #settings: Settings;
  readonly #clouds: HostAndPort[];

  /** `everyone` is the fleet without the caller's limits: a cloud that it cannot see is still one. */
  constructor(fleet: Fleet, everyone: Fleet, settings: Settings) {
    this.#fleet = fleet;
    this.#settings = settings;
    const accounts = everyone.controllers().filter(({ type }) => type === 'cloud');
    const urls = new Set([settings.get(CLOUD_API_URL), ...accounts.map(({ url }) => url)]);
    this.#clouds = [...urls]
      .map((url) => (url.includes('://') ? url : `https://${url}`))
      .filter((url) => URL.canParse(url))
      .map(placeOf);
  }

  /** Judges by the name alone, so nothing is sent. Returns the controller that is there, if any. */
  admit(origin: string): Controller | undefined {
    const place = placeOf(origin);
    this.refuseCloud(place);
    const controller = this.#fleet.controllers().find((known) => {
      const { host, port } = placeOf(known.url);
      const usable = known.type === 'local' && known.enabled && !known.proxy;
      return (
        usable && host === place.host && port === place.port && this.#fleet.coversController(known)
      );
    });
    if (controller || isLoopback(place.host) || this.#listed(place)) return controller;
    throw new UnifiError('forbidden', `${new URL(origin).host} may not be load tested.`, {
      hint: `It is neither loopback nor a local controller. If it is yours to test, whoever runs unifi can add it to ${BENCH_ALLOW_HOSTS.name}.`,
    });
  }

  refuseCloud(place: HostAndPort): void {
    const isCloud = this.#clouds.some((cloud) => sameService(cloud, place));
    if (isCloud || isVendorName(place.host)) throw cloudRefusal(place.host);
  }

  /** An allowed name or address may be another way of writing the cloud's. */
  async refuseCloudAddresses({ host, port }: HostAndPort, addresses: string[]): Promise<void> {
    if (isLoopback(host)) return;
    for (const cloud of this.#clouds) {
      // A cloud that cannot be looked up from here is not where the target's name leads.
      const theirs = await addressesOf(cloud.host).catch(() => []);
      const shared = theirs.some((their) =>
        addresses.some((our) => sameService({ ...cloud, host: their }, { host: our, port })),
      );
      if (shared) throw cloudRefusal(host);
    }
  }

  #listed({ host, port }: HostAndPort): boolean {
    const entries = this.#settings.get(BENCH_ALLOW_HOSTS).map(parseEntry);
    return entries.some((entry) => entry.host === host && (entry.port ?? port) === port);
  }
}

export async function addressesOf(host: string): Promise<string[]> {
  return (await dns.promises.lookup(host, { all: true })).map(({ address }) => address);
}

/** On loopback, each port is a service of its own. */
function sameService(cloud: HostAndPort, place: HostAndPort): boolean {
  if (isLoopback(cloud.host)) return isLoopback(place.host) && cloud.port === place.port;
  return cloud.host === place.host || sameAddress(cloud.host, place.host);
}

/** An IPv4 address may be written as IPv6 too. */
function sameAddress(one: string, other: string): boolean {
  if (!isIPv4(one) || !isIPv6(other)) return false;
  const list = new BlockList();
  list.addAddress(one);
  return list.check(other, 'ipv6');
}

function parseEntry(entry: string): { host: string; port: number | undefined } {
  const authority = isIPv6(entry) ? `[${entry}]` : entry.replace(/^https?:\/\/|\/$/gi, '');
  if (/[*/@]/.test(authority) || !URL.canParse(`http://${authority}`)) {
    throw new UnifiError('invalid_setting', `${BENCH_ALLOW_HOSTS.name}: an entry is not a host.`, {
      hint: 'List each as HOST or HOST:PORT, separated by commas. There are no wildcards or ranges.',
    });
  }
  const port = /:(\d+)$/.exec(authority)?.[1];
  return { host: placeOf(`http://${authority}`).host, port: port ? Number(port) : undefined };
}

export function cloudRefusal(name: string): UnifiError {
  return new UnifiError('forbidden', `${name} is the vendor's cloud, which is never load tested.`, {
    hint: 'Test a local controller, or a service of your own. No setting allows this.',
  });
}
