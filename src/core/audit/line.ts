// A record as text: `{FIELDS,"hmac":"…","hash":"…"}`. Each digest covers the text before its own
// comma, so no canonical form is needed, and the chain's links can be checked without the key.
import { hash } from 'node:crypto';
import { isObject } from '../util/values.ts';
import { hmacOf } from './hmac.ts';

const HASH_FIELD = ',"hash":"';
const HMAC_FIELD = ',"hmac":"';
const DIGITS = 64;
const HASH_LENGTH = HASH_FIELD.length + DIGITS + '"}'.length;
const HMAC_LENGTH = HMAC_FIELD.length + DIGITS + '"'.length;

export type ChainKey = string | undefined;

/** Adds the digests to the JSON text of an object. */
export function sealLine(json: string, key: ChainKey): string {
  const fields = json.slice(0, -1);
  const signed = key === undefined ? fields : `${fields}${HMAC_FIELD}${hmacOf(fields, key)}"`;
  return `${signed}${HASH_FIELD}${hash('sha256', signed)}"}`;
}

export interface OpenedLine<Fields> {
  fields: Partial<Fields>;
  hash: string;
  signed: boolean;
  /** True if the record is signed with this key or, with no key configured, is unsigned. */
  own: boolean;
}

/** Undefined for a line that does not match its hash. `readSigned` reads one that `key` signed. */
export function openLine<Fields>(
  line: unknown,
  key: ChainKey,
  readSigned: (line: string) => Partial<Fields> | undefined = parseLine,
): OpenedLine<Fields> | undefined {
  if (typeof line !== 'string') return undefined;
  const covered = line.slice(0, -HASH_LENGTH);
  const digest = hash('sha256', covered);
  if (line.slice(-HASH_LENGTH) !== `${HASH_FIELD}${digest}"}`) return undefined;

  const signedByKey =
    key !== undefined &&
    covered.slice(-HMAC_LENGTH) === `${HMAC_FIELD}${hmacOf(covered.slice(0, -HMAC_LENGTH), key)}"`;
  const fields = signedByKey ? readSigned(line) : parseLine<Fields>(line);
  if (!fields) return undefined;
  const signed = signedByKey || 'hmac' in fields;
  return { fields, hash: digest, signed, own: key === undefined ? !signed : signedByKey };
}

/** The hash that a line claims, true or not. */
export function claimedHash(line: string): string {
  return line.slice(-DIGITS - 2, -2);
}

export function parseLine<Fields>(line: string): Partial<Fields> | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) ? (value as Partial<Fields>) : undefined;
  } catch {
    return undefined;
  }
}
