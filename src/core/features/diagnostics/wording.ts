// Phrases that several findings share.
import type { CableEnd, DeviceReading } from './device-readings.ts';

export const figure = (value: number) => Math.round(value).toLocaleString('en');

/** An ISO time, to the minute. */
export const utcMinute = (time: string) => `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;

export function linkSpeed({ speedMbps, fullDuplex }: Pick<CableEnd, 'speedMbps' | 'fullDuplex'>) {
  return speedMbps ? `${speedMbps} Mbit/s${fullDuplex === false ? ' half duplex' : ''}` : undefined;
}

/** Such as "1000 Mbit/s" or "mesh, -61 dBm". */
export function uplinkQuality({ uplink, role }: DeviceReading): string | undefined {
  if (role === 'gateway') return undefined;
  if (uplink.type !== 'wireless') return linkSpeed(uplink);
  return uplink.signalDbm === null ? 'mesh' : `mesh, ${uplink.signalDbm} dBm`;
}

/** Such as "Core switch port 3". A mesh uplink has no port, or port -1. */
export const attachment = (label: string, port: number | null) =>
  port !== null && port > 0 ? `${label} port ${port}` : label;
