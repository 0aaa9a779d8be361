// HMAC-SHA256 (RFC 2104) from two one-shot hashes. `createHmac` spends more on building its object
// than on hashing a record, and verification needs one for every record.
import { hash } from 'node:crypto';

const BLOCK = 64;
const DIGEST = 32;
/** UTF-8 takes at most this many bytes for each UTF-16 unit. */
const BYTES_PER_UNIT = 3;

class Signer {
  readonly key: string;
  /** Each starts with the padded key, and the rest is overwritten for every text. */
  #inner = Buffer.alloc(BLOCK, 0x36);
  readonly #outer = Buffer.alloc(BLOCK + DIGEST, 0x5c);

  constructor(key: string) {
    this.key = key;
    const bytes = Buffer.byteLength(key) > BLOCK ? hash('sha256', key, 'buffer') : Buffer.from(key);
    for (const [index, byte] of bytes.entries()) {
      this.#inner[index] = byte ^ 0x36;
      this.#outer[index] = byte ^ 0x5c;
    }
  }

  sign(text: string): string {
    const room = BLOCK + text.length * BYTES_PER_UNIT;
    if (this.#inner.length < room) this.#inner = Buffer.concat([this.#inner], room);
    const end = BLOCK + this.#inner.write(text, BLOCK);
    this.#outer.write(hash('sha256', this.#inner.subarray(0, end), 'binary'), BLOCK, 'binary');
    return hash('sha256', this.#outer);
  }
}

let latest: Signer | undefined;

/** As 64 hex digits. */
export function hmacOf(text: string, key: string): string {
  if (latest?.key !== key) latest = new Signer(key);
  return latest.sign(text);
}
