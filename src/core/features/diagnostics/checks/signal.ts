// When a client's signal is weak. Higher bands have less noise, so they work at lower levels.

export const WEAK_BELOW_DBM: Record<string, number> = { '2.4': -73, '5': -78, '6': -87 };

export const weakLevels = (levels: Record<string, number>) =>
  Object.entries(levels)
    .sort(([one], [other]) => Number(one) - Number(other))
    .map(([band, dbm]) => `${dbm} dBm on ${band} GHz`)
    .join(', ');

/** Undefined if the signal or the band is not known. */
export function isWeak({ band, signalDbm }: { band: string | null; signalDbm: number | null }) {
  const floor = WEAK_BELOW_DBM[band ?? ''];
  return floor === undefined || signalDbm === null ? undefined : signalDbm < floor;
}
