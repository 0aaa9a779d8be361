// A client's connection in figures. They are healthy unless the client's `link` says otherwise.
import { reading } from './facts.ts';
import type { Client, ClientLink } from './types.ts';

const MEGABYTE = 1_000_000;

export function linkOf({ id, type, link }: Client): ClientLink {
  const radio = link?.radio ?? (reading(id, 0, 2) === 0 ? 'ng' : 'na');
  const signalDbm = link?.signalDbm ?? -reading(id, 42, 68);
  // The link rate falls with the signal, from its best at -45 dBm.
  const quality = Math.min(1, Math.max(0.02, (signalDbm + 85) / 40));
  const wirelessMbps = Math.round((radio === 'ng' ? 287 : 574) * quality);
  // As on a real site, a few clients move most of the bytes.
  const downloadBytes = (20 + reading(id, 1, 28) ** 3) * MEGABYTE + reading(id, 0, MEGABYTE);
  return {
    radio,
    signalDbm,
    rateMbps: type === 'WIRELESS' ? wirelessMbps : 1000,
    retryPercent: reading(id, 1, 7),
    downloadBytes,
    uploadBytes: Math.round(downloadBytes / reading(id, 4, 12)),
    ...link,
  };
}
