// DHCP reservations. Each is a few fields of the controller's record of a client, so creating one
// usually updates that record, and deleting one never deletes it.
import * as z from 'zod';
import { titleOf } from '../../../fleet/model.ts';
import { flag } from '../../../resources/edits.ts';
import { type Place, siteOf } from '../../../resources/place.ts';
import { defineResource } from '../../../resources/resource.ts';
import type { Schema } from '../../../resources/schema.ts';
import type { EditedObject } from '../../../resources/write-spec.ts';
import { classicSitePath } from '../../../unifi/api-router.ts';
import type { ApiRequest } from '../../../unifi/api.ts';
import { pathSegment } from '../../../unifi/envelope.ts';
import { choose } from '../../../util/choose.ts';
import { invalid } from '../../../util/errors.ts';
import { normaliseMac } from '../../../util/identifiers.ts';
import type { JsonObject } from '../../../util/values.ts';
import { text } from '../flags.ts';
import { onSite } from '../site.ts';
import {
  clientName,
  networkFor,
  refuseConflicts,
  reservationWarnings,
} from './reservation-checks.ts';

/** `mac` takes a client's name too, until `withClientAndNetwork` has resolved it. */
const schema: Schema = {
  type: 'object',
  fields: {
    mac: { type: 'string' },
    fixed_ip: { type: 'string' },
    network_id: { type: 'string' },
    local_dns_record: {
      type: 'string',
      pattern: '^([\\w-]{1,63}(\\.[\\w-]{1,63})*)?$',
      meaning: 'a host name, as in printer.office.example',
    },
    local_dns_record_enabled: { type: 'boolean' },
  },
};

const ABOUT_THE_CLIENT = ['name', 'hostname', 'use_fixedip'];

const recordsPath = (place: Place) => `${classicSitePath(siteOf(place))}/rest/user`;
const clientRecords = (place: Place) => place.api.classic.rows({ path: recordsPath(place) });

const updateOfRecord = (id: unknown, body: JsonObject, place: Place): ApiRequest => ({
  method: 'PUT',
  path: `${recordsPath(place)}/${pathSegment(String(id))}`,
  body,
});

/** A POST for a MAC that the controller has seen is refused as `MacUsed`. */
async function creation(fields: JsonObject, place: Place): Promise<ApiRequest> {
  const body = { ...fields, use_fixedip: true };
  const known = (await clientRecords(place)).find(({ mac }) => mac === fields.mac);
  if (known) return updateOfRecord(known._id, body, place);
  return { method: 'POST', path: recordsPath(place), body };
}

/** A MAC that the site has never seen is allowed, so that a client can be set up before it arrives. */
async function clientFor(query: string, place: Place): Promise<JsonObject> {
  const records = await clientRecords(place);
  const mac = z.ipv4().safeParse(query).success ? undefined : normaliseMac(query);
  if (mac) return records.find((record) => record.mac === mac) ?? { mac };
  const naming = { id: '_id', names: ['name', 'hostname'], mac: 'mac', ip: 'last_ip' };
  return choose(records, query, { ...naming, kind: 'client', where: titleOf(place) });
}

async function withClientAndNetwork({ wanted, current, gives }: EditedObject, place: Place) {
  const { mac, fixed_ip: ip, network_id: named } = wanted;
  if (typeof mac !== 'string' || typeof ip !== 'string') return wanted;
  if (current && !['mac', 'fixed_ip', 'network_id'].some(gives)) return wanted;
  const client = await clientFor(mac, place);
  if (current && client.mac !== current.stored.mac) {
    throw invalid('A reservation cannot move to another client.', 'Delete it, and create another.');
  }
  const isAsItWas = current && ip === current.stored.fixed_ip && !gives('network_id');
  if (isAsItWas) return { ...wanted, mac: client.mac };
  const network = await networkFor(
    ip,
    client,
    gives('network_id') ? String(named) : undefined,
    place,
  );
  return { ...wanted, mac: client.mac, network_id: network.id };
}

export const reservations = defineResource({
  ...onSite,
  names: ['reservation', 'reservations'],
  nouns: ['reservation', 'reservations'],
  tags: ['DHCP', 'fixed IP', 'static lease', 'client', 'local DNS name'],
  classic: {
    path: '/rest/user',
    only: ({ use_fixedip }) => use_fixedip === true,
    owns: [...ABOUT_THE_CLIENT, ...Object.keys(schema.fields ?? {})],
    readOnly: ABOUT_THE_CLIENT,
    creation,
    removal: (id, place) =>
      updateOfRecord(id, { use_fixedip: false, local_dns_record_enabled: false }, place),
  },
  section: 'reservations',
  key: ({ mac }) => [mac],
  naming: { names: ['name', 'hostname', 'local_dns_record'], mac: 'mac', ip: 'fixed_ip' },
  label: clientName,
  references: { network_id: 'gateway_interfaces' },
  list: {
    description: 'List the clients that DHCP always gives the same address.',
    named: { network_name: 'network_id' },
  },
  get: { description: 'Show one DHCP reservation.' },
  write: {
    classicSchema: () => Promise.resolve(schema),
    flags: {
      client: flag(text('The client: its name, MAC or present address'), 'mac'),
      ip: flag(z.ipv4().describe('The address to reserve'), 'fixed_ip'),
      network: flag(text('Its network, if the client is moving to another'), 'network_id'),
      dns_name: flag(
        z.string().trim().describe('A local DNS name for it. Empty for none'),
        (name) => ({
          ...(name && { local_dns_record: name }),
          local_dns_record_enabled: name !== '',
        }),
      ),
    },
    defaults: { local_dns_record_enabled: false },
    required: ['mac', 'fixed_ip'],
    adjust: withClientAndNetwork,
    veto: refuseConflicts,
    warnings: reservationWarnings,
    async summary({ before, after }, place) {
      if (!after) return 'Only the address is released. The client and its history are kept.';
      const client = before ?? (await clientFor(String(after.mac), place));
      return `${clientName(client)} takes ${String(after.fixed_ip)} when it next renews its lease.`;
    },
    create: { description: 'Reserve an address for a client, with a local DNS name if you like.' },
    update: { description: "Change a reservation's address or local DNS name." },
    remove: {
      description: "Release a client's reserved address. The client is not forgotten.",
      caveat: 'The client keeps any other address that it was given until its lease ends.',
    },
  },
});
