import { isObject, type JsonObject } from '../../util/values.ts';
import type { Client, Device, SiteIdentity } from '../model.ts';
import { roleOf } from '../role.ts';
import { boolean, mac, text, texts } from './fields.ts';

/** Null for a row that has no name to reach it by. */
export function integrationSite(row: JsonObject): SiteIdentity | null {
  const uuid = text(row.id);
  const shortName = text(row.internalReference) ?? uuid;
  if (!shortName) return null;
  return { shortName, name: text(row.name) ?? shortName, uuid, legacyId: null, gatewayMac: null };
}

export function integrationDevice(row: JsonObject): Device {
  // A list in overviews, an object in details.
  const features = isObject(row.features) ? Object.keys(row.features) : texts(row.features);
  return {
    ...row,
    id: text(row.id),
    name: text(row.name),
    model: text(row.model),
    macAddress: mac(row.macAddress),
    ipAddress: text(row.ipAddress),
    state: text(row.state),
    firmwareVersion: text(row.firmwareVersion),
    firmwareUpdatable: boolean(row.firmwareUpdatable),
    features,
    role: roleOf({ model: text(row.model), features }),
  };
}

export function integrationClient(row: JsonObject): Client {
  return {
    ...row,
    id: text(row.id),
    name: text(row.name),
    type: text(row.type),
    macAddress: mac(row.macAddress),
    ipAddress: text(row.ipAddress),
    connectedAt: text(row.connectedAt),
    uplinkDeviceId: text(row.uplinkDeviceId),
  };
}
