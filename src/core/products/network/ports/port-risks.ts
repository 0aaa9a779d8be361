import type { ObjectChange } from '../../../resources/write-spec.ts';
import { diffFields } from '../../../tool/diff.ts';
import { object, texts } from '../../../unifi/decode/fields.ts';
import { listed } from '../../../util/choose.ts';
import type { JsonObject } from '../../../util/values.ts';

export const portTitle = (port: JsonObject) =>
  `${String(port.port_idx)} of ${String(port.device_name)}`;

export const changesTraffic = ({ before = {}, after = {} }: ObjectChange) =>
  diffFields(before, after).some(({ field }) => field !== 'name');

/** Either end of the cable between two devices is an uplink port. */
export function uplinkRisks(port: JsonObject): string[] {
  const { is_uplink, feeds } = object(port.status);
  const cutOff = is_uplink === true ? [String(port.device_name)] : texts(feeds);
  if (cutOff.length === 0) return [];
  return [
    `Port ${portTitle(port)} is the uplink of ${listed(cutOff)}, which may lose contact with the controller.`,
  ];
}
