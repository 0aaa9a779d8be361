import { createHash } from 'node:crypto';

/** Made-up values that depend on the seed alone. Not for secrets that matter. */
export class Random {
  #a: number;
  #b: number;
  #c: number;
  #counter = 1;

  constructor(seed: string) {
    const digest = createHash('sha256').update(seed).digest();
    this.#a = digest.readInt32LE(0);
    this.#b = digest.readInt32LE(4);
    this.#c = digest.readInt32LE(8);
  }

  /** The sfc32 generator, whose state is wide enough that ids do not collide in a large fleet. */
  #word(): number {
    const result = (this.#a + this.#b + this.#counter++) | 0;
    this.#a = this.#b ^ (this.#b >>> 9);
    this.#b = (this.#c + (this.#c << 3)) | 0;
    this.#c = (((this.#c << 21) | (this.#c >>> 11)) + result) | 0;
    return result >>> 0;
  }

  /** Both ends are included. */
  integer(least: number, most: number): number {
    return least + Math.floor((this.#word() / 2 ** 32) * (most - least + 1));
  }

  pick<T>(choices: readonly [T, ...T[]]): T {
    return choices[this.integer(0, choices.length - 1)] ?? choices[0];
  }

  hex(digits: number): string {
    const bytes = Buffer.allocUnsafe(Math.ceil(digits / 2));
    for (let index = 0; index < bytes.length; index++) bytes[index] = this.#word() & 0xff;
    return bytes.toString('hex').slice(0, digits);
  }

  uuid(): string {
    const hex = this.hex(30);
    const parts = [hex.slice(0, 8), hex.slice(8, 12), `4${hex.slice(12, 15)}`];
    return [...parts, `a${hex.slice(15, 18)}`, hex.slice(18)].join('-');
  }

  /** Locally administered, so it is no real device's address. */
  mac(): string {
    const hex = this.hex(10);
    return ['02', ...[0, 2, 4, 6, 8].map((at) => hex.slice(at, at + 2))].join(':');
  }
}
