import { REDACTED } from './names.ts';

/** Where a secret is in a text. */
export interface Span {
  start: number;
  end: number;
  /** The secret itself, without any JSON escapes. */
  secret: string;
  /** What to write in its place, such that JSON stays valid. */
  mask: string;
}

export function spanAt(start: number, secret: string): Span {
  return { start, end: start + secret.length, secret, mask: REDACTED };
}
