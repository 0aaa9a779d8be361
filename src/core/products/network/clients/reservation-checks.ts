// What makes a reservation certainly wrong, or doubtful.
import { titleOf } from '../../../fleet/model.ts';
import { listBeside, listOfAll } from '../../../resources/collection.ts';
import type { Place } from '../../../resources/place.ts';
import { objectName } from '../../../resources/resource.ts';
import { alters, type ObjectChange } from '../../../resources/write-spec.ts';
import { text } from '../../../unifi/decode/fields.ts';
import { choose, listed } from '../../../util/choose.ts';
import { invalid } from '../../../util/errors.ts';
import { fold } from '../../../util/nearest.ts';
import type { JsonObject } from '../../../util/values.ts';
import { isHostOf, isWithin } from '../routing/subnets.ts';
import { clients } from './client.resource.ts';

export const clientName = ({ name, hostname, mac }: JsonObject) =>
  [name, hostname, mac].map(text).find(Boolean) ?? '(unnamed)';

const described = (network: JsonObject) => `${objectName(network)} (${String(network.subnet)})`;

const isLan = ({ purpose, subnet }: JsonObject) =>
  ['corporate', 'guest'].includes(String(purpose)) && subnet !== null;

/** The network that is named, or else the client's own. It must hold the address. */
export async function networkFor(
  ip: string,
  client: JsonObject,
  named: string | undefined,
  place: Place,
) {
  const networks = (await listBeside({ place, way: 'classic' }, 'gateway_interfaces')).filter(
    isLan,
  );
  const holding = (address: unknown) => networks.find(({ subnet }) => isWithin(address, subnet));
  const found = holding(ip);
  const own = named
    ? choose(networks, named, { kind: 'network', where: titleOf(place) })
    : holding(client.use_fixedip ? client.fixed_ip : client.last_ip);
  if (own && own !== found) {
    throw invalid(
      `${ip} is outside the subnet of ${named ? '' : `${clientName(client)}'s network, `}${described(own)}.`,
      found
        ? `Choose an address in it or, if the client is moving, give --network "${objectName(found)}".`
        : 'Choose an address in it.',
    );
  }
  if (!found) {
    throw invalid(
      `${ip} is in no network's subnet.`,
      `They are ${listed(networks.map(described))}.`,
    );
  }
  if (isHostOf(ip, found.subnet)) return found;
  throw invalid(
    `${ip} is the gateway, network or broadcast address of ${described(found)}.`,
    'Choose another address.',
  );
}

const localName = (one?: JsonObject) =>
  one?.local_dns_record_enabled ? fold(text(one.local_dns_record) ?? '') : undefined;

export async function refuseConflicts(change: ObjectChange): Promise<void> {
  const { before, after, list } = change;
  if (!after) return;
  const { fixed_ip: ip, mac } = after;
  const others = await list();
  if (!before && others.some((other) => other.mac === mac)) {
    throw invalid('A client has only one reservation.', 'Use `unifi reservation update`.');
  }
  const holder = others.find((other) => other.mac !== mac && other.fixed_ip === ip);
  if (holder && alters(change, 'fixed_ip')) {
    throw invalid(
      `${String(ip)} is already reserved for ${clientName(holder)}.`,
      'Choose another address, or release it with `unifi reservation delete`.',
    );
  }
  const name = localName(after);
  if (name === undefined || name === localName(before)) return;
  if (name === '') throw invalid('The local DNS name is empty.', 'Give one with --dns-name.');
  if ((await list('dns_policies')).some(({ domain }) => fold(String(domain)) === name)) {
    throw invalid(
      `${name} is already a DNS record.`,
      'Choose another name, or delete that with `unifi dns delete`.',
    );
  }
}

/** A lease ends, so an address that is merely in use now is no certain mistake. */
export async function reservationWarnings(change: ObjectChange, place: Place): Promise<string[]> {
  const { after, list } = change;
  if (!after || !alters(change, 'fixed_ip')) return [];
  const hosts = await Promise.all([listOfAll(clients, place), list('devices')]);
  return hosts
    .flat()
    .filter(({ ipAddress, macAddress }) => ipAddress === after.fixed_ip && macAddress !== after.mac)
    .map(({ name, macAddress }) => {
      const host = String(name ?? macAddress);
      return `${host} is using ${String(after.fixed_ip)} now, and must give it up first.`;
    });
}
