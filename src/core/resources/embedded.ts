// Finds the ports or radios of the device that a person names.
import * as z from 'zod';
import { mac } from '../unifi/decode/fields.ts';
import { type Collection, idIn, listBeside, pick } from './collection.ts';
import { loadResource } from './registry.ts';

export const deviceInput = z.string().trim().min(1).describe('The device: its name, MAC, IP or id');

export async function onDevice(collection: Collection, query: string) {
  const { place } = collection;
  const resource = await loadResource(place.runtime, 'devices');
  // `device list` shows the Integration API's ids, which the classic API does not know.
  const isUuid = /^[\da-f]{8}-[\da-f-]{27}$/i.test(query);
  const devices = await listBeside({ place, way: isUuid ? 'integration' : 'classic' }, 'devices');
  const { macAddress } = pick({ resource, place }, devices, query);
  const { data } = await collection.list();
  return data.filter(({ device_mac }) => mac(device_mac) === macAddress);
}

export async function itemId(collection: Collection, device: string, item: string) {
  return idIn(collection, await onDevice(collection, device), item);
}
