import * as z from 'zod';

/** A record's hash, as a person pastes it. */
export const headHash = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[\da-f]{64}$/, 'expected the 64 hex digits that `unifi audit verify` printed');
