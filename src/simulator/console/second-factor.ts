// One-time codes (RFC 6238), for a console with the `mfa` fault.
import { createHmac } from 'node:crypto';
import { slot } from '../state/slot.ts';
import type { Console } from '../state/types.ts';
import type { ConsoleContext } from './context.ts';

/** The RFC's own test key. In base32 it is GEZDGNBVGY3TQOJQ twice. */
const KEY = '12345678901234567890';

const usedOf = slot<Console, { step: number }>('second-factor', () => ({ step: 0 }));

export function codeAt(step: number): string {
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(step));
  const digest = createHmac('sha1', KEY).update(counter).digest();
  const number = digest.readUInt32BE(digest.readUInt8(19) & 0xf) & 0x7fffffff;
  return String(number % 1e6).padStart(6, '0');
}

/** Takes a recent code, once. */
export function acceptsCode(code: unknown, { console, faults }: ConsoleContext): boolean {
  const seconds = faults.mfaPeriodSeconds ?? 30;
  const now = Math.floor(Date.now() / 1000 / seconds);
  const recent = Array.from({ length: Math.ceil(30 / seconds) + 1 }, (_, age) => now - age);
  const used = usedOf(console);
  const step = recent.find((one) => one > used.step && codeAt(one) === code);
  if (step !== undefined) used.step = step;
  return step !== undefined;
}
