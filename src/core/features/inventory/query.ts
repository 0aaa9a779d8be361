// How what people type is matched to a device or a client: a MAC, an IP, a name, or part of one.
import { normaliseMac } from '../../util/identifiers.ts';
import { fold } from '../../util/nearest.ts';
import { looksTruncated } from '../../util/untrusted-text.ts';

export interface Findable {
  name: string | null;
  hostname?: string | null;
  mac: string | null;
  ip: string | null;
}

export interface InventoryQuery {
  /** Whatever matches has one of these among its terms. */
  needles: string[];
  matches(thing: Findable): boolean;
  /** Whether the query is all of a name or an address. */
  equals(thing: Findable): boolean;
}

const WHOLE_IPV4 = /^\d{1,3}(\.\d{1,3}){3}$/;
const PART_OF_IPV4 = /^\.?\d{1,3}(\.\d{1,3})*\.?$/;
/** Fewer digits would match much of any fleet. */
const FEWEST_MAC_DIGITS = 4;

/** Tabs and line ends separate the terms, and PostgreSQL cannot store NUL. */
const plain = (text: string | null | undefined) => fold(text ?? '').replace(/[\s\p{Cc}]+/gu, ' ');

export function termsOf({ name, hostname, mac, ip }: Findable): string {
  return [plain(name), hostname === name ? '' : plain(hostname), mac, plain(ip)].join('\t');
}

export function parseQuery(typed: string): InventoryQuery {
  const text = plain(looksTruncated(typed) ? typed.slice(0, -1) : typed).trim();
  const wholeIp = WHOLE_IPV4.test(text);
  const wholeMac = wholeIp ? null : normaliseMac(text);
  const macs = wholeMac ? [wholeMac] : PART_OF_IPV4.test(text) ? [] : macFragments(text);
  const namesOf = ({ name, hostname }: Findable) => [plain(name), plain(hostname)];
  const equals = (thing: Findable) =>
    [...namesOf(thing), plain(thing.ip)].includes(text) ||
    (wholeMac !== null && thing.mac === wholeMac);
  const contains = (thing: Findable) =>
    macs.some((mac) => thing.mac?.includes(mac)) ||
    namesOf(thing).some((name) => name.includes(text)) ||
    (/[.:]/.test(text) && plain(thing.ip).includes(text));
  // 10.0.0.1 is not a part of 10.0.0.12.
  return { needles: [...new Set([text, ...macs])], matches: wholeIp ? equals : contains, equals };
}

/** The ways in which part of a MAC could appear in the form with colons. */
function macFragments(text: string): string[] {
  const groups = text.split(/[:. -]/).filter(Boolean);
  const hex = groups.join('');
  if (!/^[0-9a-f]{1,12}$/.test(hex)) return [];
  if (groups.length > 1 && groups.every((group) => group.length <= 2)) {
    // An octet at either end may be cut short, or may have lost its leading zero.
    const padded = groups.map((group) => group.padStart(2, '0'));
    const cut = padded.with(0, groups[0] ?? '').with(-1, groups.at(-1) ?? '');
    return hex.length < FEWEST_MAC_DIGITS - 1 ? [] : [padded.join(':'), cut.join(':')];
  }
  if (hex.length < FEWEST_MAC_DIGITS) return [];
  const fromStart = hex.replace(/..(?!$)/g, '$&:');
  const fromEnd = hex.replace(/(?!^)(?=(..)+$)/g, ':');
  return [fromStart, fromEnd];
}
