// Which networks are for guests or for devices. Few settings say, so names count too.
import type { ReviewedLan, ReviewedWifi } from './sources/networks.ts';

export type NetworkRole = 'guest' | 'device' | 'trusted';

const GUEST_WORD = /^(guests?|guestnet|visitors?|hotspot|gast|gäste|gaeste|gasten|invités?)$/;
const DEVICE_WORD = /^(iot|cameras?|cams|cctv|surveillance)$/;

/** Whole words only: "Patriot" is no IoT network, and "Guesthouse" is a business. */
function hasWord(name: string, word: RegExp): boolean {
  const spaced = name
    .replace(/iot/gi, (iot) => iot.charAt(0) + 'ot')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return spaced
    .toLowerCase()
    .replace(/guest (house|room)/g, '')
    .split(/\P{L}+/u)
    .some((one) => word.test(one));
}

export const isNamedForGuests = ({ name }: { name: string }) => hasWord(name, GUEST_WORD);

export const lanOf = ({ lanId }: ReviewedWifi, lans: ReviewedLan[]) =>
  lans.find(({ id, isDefault }) => (lanId === null ? isDefault : id === lanId));

export function roleOfLan(lan: ReviewedLan, wifis: ReviewedWifi[]): NetworkRole {
  if (lan.isGuest || isNamedForGuests(lan)) return 'guest';
  if (hasWord(lan.name, DEVICE_WORD)) return 'device';
  const own = wifis.filter(({ lanId }) => lanId === lan.id);
  const onlyGuests = own.length > 0 && own.every((one) => one.isHotspot || isNamedForGuests(one));
  return onlyGuests && !lan.isDefault ? 'guest' : 'trusted';
}
