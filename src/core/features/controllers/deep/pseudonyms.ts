// Replaces text by other text of the same shape. Within one recording, a value always gets the same
// replacement. The key is random and is never saved, so a replacement cannot be reversed.
import { createHash, randomBytes } from 'node:crypto';
import { isIPv4, isIPv6 } from 'node:net';

const DIGITS = '0123456789';
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const HEX = /^[\da-f]+$/;
/** After this many collisions a replacement grows, since short ones can run out. */
const TRIES_PER_LENGTH = 50;

/** Every character that is not a space or ASCII punctuation is in one of these. */
const PARTS = new RegExp(
  [
    String.raw`(?<kept>\[redacted\]|\b(?:https?|rtsps?|wss?)://)`,
    String.raw`(?<![\w:])(?<mac>[\da-f]{2}(?:[:-][\da-f]{2}){5})(?![\w:])`,
    String.raw`(?<![\w:.])(?<ip>(?:\d{1,3}\.){3}\d{1,3}|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7})(?<prefix>/\d{1,3})?(?!\w)`,
    String.raw`[^\t\n\r -/:-@[-\x60{-~]+`,
  ].join('|'),
  'gi',
);

/** The ranges that say nothing of an owner. Their addresses stay within them. */
const RESERVED_IPV4 = [
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16'],
  ...['172.16.0.0/12', '192.168.0.0/16', '224.0.0.0/3'],
].map((range) => {
  const [address = '', length] = range.split('/');
  return bitsOf(address.split('.'), 10, 8).slice(0, Number(length));
});
const NETMASK = /^(1{8,}0*|0+)$/;
const LINK_LOCAL_IPV6 = '1111111010'.padEnd(64, '0');

function bitsOf(groups: string[], radix: number, width: number): string {
  return groups.map((group) => parseInt(group, radix).toString(2).padStart(width, '0')).join('');
}

function groupsOf(bits: string, radix: number, width: number): string[] {
  const groups = bits.match(new RegExp(`.{${width}}`, 'g')) ?? [];
  return groups.map((group) => parseInt(group, 2).toString(radix));
}

const reservedRangeOf = (bits: string) => RESERVED_IPV4.find((range) => bits.startsWith(range));

export class Pseudonyms {
  readonly #key = randomBytes(32);
  readonly #words = new Map<string, string>();
  readonly #taken = new Set<string>();
  readonly #flips = new Map<string, number>();

  /** Only spaces, ASCII punctuation, URL schemes and prefix lengths are kept. */
  text(text: string): string {
    return text.replace(PARTS, (part, ...rest: unknown[]) => {
      const { kept, mac, ip, prefix = '' } = rest.at(-1) as Record<string, string | undefined>;
      if (kept) return part;
      if (mac) return this.#mac(mac);
      if (!ip) return this.#word(part);
      if (isIPv4(ip)) return this.#ipv4(ip) + prefix;
      if (isIPv6(ip)) return this.#ipv6(ip) + prefix;
      return part.replace(/[\da-f]+/gi, (word) => this.#word(word));
    });
  }

  /** Keeps the sign and the count of digits. */
  number(value: number): number {
    return Number(String(value).replace(/(?<!e[+-]\d*)\d+/g, (digits) => this.#word(digits)));
  }

  /** Replaced as its twelve digits are, so that every spelling of it still matches. */
  #mac(mac: string): string {
    const digits = this.#word(mac.replace(/[:-]/g, ''));
    return (digits.match(/../g) ?? []).join(mac.charAt(2));
  }

  /** A private address keeps its last octet, so that gateways and DHCP ranges still make sense. */
  #ipv4(address: string): string {
    let bits = bitsOf(address.split('.'), 10, 8);
    if (NETMASK.test(bits)) return address;
    const range = reservedRangeOf(bits);
    if (range) bits = this.#permute(bits.slice(0, 24), range.length) + bits.slice(24);
    // A public address must stay public.
    else
      do bits = this.#permute(bits, 0);
      while (reservedRangeOf(bits));
    return groupsOf(bits, 10, 8).join('.');
  }

  /** The first byte, which tells global from local, is kept. */
  #ipv6(address: string): string {
    if (address === '::') return address;
    const [head = [], tail = []] = address.split('::').map((half) => half.match(/\w+/g) ?? []);
    const zeros = Array<string>(8 - head.length - tail.length).fill('0');
    const bits = bitsOf([...head, ...zeros, ...tail], 16, 16);
    const kept = bits.startsWith(LINK_LOCAL_IPV6) ? LINK_LOCAL_IPV6.length : 8;
    return groupsOf(this.#permute(bits, kept), 16, 16).join(':');
  }

  /** Each bit is flipped or not by the bits before it, so a subnet still contains its hosts. */
  #permute(bits: string, kept: number): string {
    return bits.replace(/./g, (bit, index: number) => {
      if (index < kept) return bit;
      const before = `${bits.length}/${bits.slice(0, index)}`;
      const flip = this.#flips.get(before) ?? this.#noise(before, 1).readUInt8() & 1;
      this.#flips.set(before, flip);
      return String(Number(bit) ^ flip);
    });
  }

  /** Letter case does not change the replacement, since the APIs differ in it. */
  #word(word: string): string {
    const lower = word.toLowerCase();
    const replacement = this.#words.get(lower) ?? this.#newWord(lower);
    if (word === lower) return replacement;
    if (word === word.toUpperCase()) return replacement.toUpperCase();
    return replacement.charAt(0).toUpperCase() + replacement.slice(1);
  }

  /** Digits stay digits and hex stays hex. No two words share a replacement. */
  #newWord(word: string): string {
    const isHex = HEX.test(word);
    const letters = isHex ? LETTERS.slice(0, 6) : LETTERS;
    for (let attempt = 0; ; attempt++) {
      const shape = word.padEnd(word.length + Math.floor(attempt / TRIES_PER_LENGTH), word);
      const noise = this.#noise(`${attempt} ${word}`, shape.length);
      const replacement = shape.replace(/[^]/g, (character, index: number) => {
        const digits = index === 0 && character !== '0' ? DIGITS.slice(1) : DIGITS;
        const alphabet = DIGITS.includes(character) ? digits : letters;
        return alphabet.charAt(noise.readUInt8(index) % alphabet.length);
      });
      if (replacement === word || this.#taken.has(replacement)) continue;
      this.#words.set(word, replacement);
      this.#taken.add(replacement);
      return replacement;
    }
  }

  #noise(input: string, outputLength: number): Buffer {
    return createHash('shake256', { outputLength }).update(this.#key).update(input).digest();
  }
}
