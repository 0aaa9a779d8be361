// Alert channels in the store.
import type { Runtime } from '../../../platform/runtime.ts';
import type { Reader } from '../../../platform/store/store.ts';
import type { AlertChannelRow } from '../../../platform/store/tables/alerts.ts';
import { vaultService } from '../../../platform/store/vault.ts';
import { noSuch } from '../../../util/choose.ts';
import { hasCode, UnifiError } from '../../../util/errors.ts';
import type { Labels } from '../../../util/values.ts';
import type { ChannelAddress, ChannelType } from './channel-type.ts';

export interface AlertChannel extends Omit<AlertChannelRow, 'type' | 'labels' | 'kinds'> {
  type: ChannelType;
  labels: Labels;
  kinds: string[] | null;
}

export function parseChannel(row: AlertChannelRow): AlertChannel {
  return {
    ...row,
    type: row.type as ChannelType,
    labels: JSON.parse(row.labels) as Labels,
    kinds: JSON.parse(row.kinds ?? 'null') as string[] | null,
  };
}

export function rowOfChannel({ labels, kinds, ...channel }: AlertChannel): AlertChannelRow {
  return { ...channel, labels: JSON.stringify(labels), kinds: kinds && JSON.stringify(kinds) };
}

export async function readChannels(read: Reader): Promise<AlertChannel[]> {
  const rows = await read.selectFrom('alert_channels').selectAll().orderBy('name').execute();
  return rows.map(parseChannel);
}

export async function channelNamed(read: Reader, name: string): Promise<AlertChannel> {
  const channels = await readChannels(read);
  const found = channels.find((channel) => channel.name === name);
  if (found) return found;
  const names = channels.map((channel) => channel.name);
  throw noSuch('alert channel', name, names);
}

const purposeOf = (id: string) => `alert-channel/${id}`;

export async function sealAddress(runtime: Runtime, id: string, address: ChannelAddress) {
  return (await runtime.use(vaultService)).seal(address, purposeOf(id));
}

export async function openAddress(runtime: Runtime, { id, name, sealed }: AlertChannel) {
  try {
    return (await runtime.use(vaultService)).open(sealed, purposeOf(id)) as ChannelAddress;
  } catch (cause) {
    if (!hasCode(cause, 'credential_key')) throw cause;
    throw new UnifiError('credential_key', `The address of ${name} cannot be decrypted.`, {
      hint: 'Restore the key that encrypted it, or give it again with `unifi alert channel update`.',
      cause,
    });
  }
}
