import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  hash,
  pbkdf2Sync,
  randomBytes,
} from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UnifiError } from '../../util/errors.ts';
import { noteNames } from '../../util/seen-names.ts';
import type { Service } from '../runtime.ts';
import { CREDENTIAL_KEYS } from '../settings/access.ts';

const RAW_KEY = /^[\w+/-]{43}=?$/;
const SALT = 'unifi/credentials/v1';
const ROUNDS = 600_000;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

interface Key {
  id: string;
  bytes: Buffer;
}

/**
 * AES-256-GCM for secrets in the store. A sealed value is `v1.KEY_ID.PURPOSE_DIGEST.PAYLOAD`, and
 * can be decrypted only for the purpose that it was sealed for.
 */
export class Vault {
  readonly #configured: string[];
  readonly #keyFile: string;
  readonly #derived = new Map<string, Key>();
  #fromFile: string[] = [];

  constructor(configured: string[], keyFile: string) {
    this.#configured = configured;
    this.#keyFile = keyFile;
  }

  get newestKeyId(): string {
    return this.#newest().id;
  }

  /** How every value sealed under the newest key begins. */
  get newestPrefix(): string {
    return `v1.${this.newestKeyId}.`;
  }

  seal(value: unknown, purpose: string): string {
    return this.#encrypt(JSON.stringify(value), shortDigest(purpose));
  }

  open(sealed: string, purpose: string): unknown {
    return noteNames<unknown>(JSON.parse(this.#decrypt(sealed, shortDigest(purpose))));
  }

  /** The same value under the newest key. */
  reseal(sealed: string): string {
    const purposeDigest = sealed.split('.')[2] ?? '';
    return this.#encrypt(this.#decrypt(sealed, purposeDigest), purposeDigest);
  }

  /** A keyed digest, so that a guessable secret inside `text` cannot be recovered from it. */
  sign(text: string): string {
    return createHmac('sha256', this.#newest().bytes).update(text).digest('hex');
  }

  #encrypt(text: string, purposeDigest: string): string {
    const key = this.#newest();
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', key.bytes, nonce);
    cipher.setAAD(Buffer.from(purposeDigest));
    const parts = [nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()];
    return `${this.newestPrefix}${purposeDigest}.${Buffer.concat(parts).toString('base64url')}`;
  }

  #decrypt(sealed: string, purposeDigest: string): string {
    const [, keyId = '', , encoded = ''] = sealed.split('.');
    const entry = this.#entries().find((candidate) => this.#derive(candidate).id === keyId);
    if (entry === undefined) throw this.#lostKey(keyId);
    const payload = Buffer.from(encoded, 'base64url');
    try {
      const nonce = payload.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv('aes-256-gcm', this.#derive(entry).bytes, nonce);
      decipher.setAAD(Buffer.from(purposeDigest)).setAuthTag(payload.subarray(-TAG_BYTES));
      const body = payload.subarray(NONCE_BYTES, -TAG_BYTES);
      return Buffer.concat([decipher.update(body), decipher.final()]).toString();
    } catch (cause) {
      throw new UnifiError('credential_key', 'A stored credential, or its address, was altered.', {
        hint: 'Give the credential again with `unifi controller update` or `controller import`.',
        cause,
      });
    }
  }

  /**
   * The key file is still used for decryption after a key is configured, so that keys can be
   * rotated.
   */
  #entries(): string[] {
    if (this.#fromFile.length === 0 && existsSync(this.#keyFile)) {
      this.#fromFile = readFileSync(this.#keyFile, 'utf8').split(/\s+/).filter(Boolean);
    }
    return [...this.#configured, ...this.#fromFile];
  }

  #newest(): Key {
    if (this.#entries().length === 0) createKeyFile(this.#keyFile);
    const [entry] = this.#entries();
    if (entry !== undefined) return this.#derive(entry);
    throw new UnifiError('credential_key', `The key file ${this.#keyFile} is empty.`, {
      hint: 'Restore it from a backup, or delete it and give the credentials again.',
    });
  }

  #derive(entry: string): Key {
    let key = this.#derived.get(entry);
    if (!key) {
      const bytes = RAW_KEY.test(entry)
        ? Buffer.from(entry, 'base64')
        : pbkdf2Sync(entry, SALT, ROUNDS, 32, 'sha256');
      key = { id: shortDigest(bytes), bytes };
      this.#derived.set(entry, key);
    }
    return key;
  }

  #lostKey(keyId: string): UnifiError {
    return new UnifiError(
      'credential_key',
      `A stored credential is encrypted under key ${keyId}, which is not available.`,
      {
        hint:
          `Add that key to ${CREDENTIAL_KEYS.name}, or restore ${this.#keyFile}. ` +
          'If it is lost, names, labels, tokens and the audit log are intact: give the credentials ' +
          'again with `unifi controller import` or `unifi controller update`.',
      },
    );
  }
}

function shortDigest(input: string | Buffer): string {
  return hash('sha256', input).slice(0, 12);
}

/**
 * Write a temporary file and hard-link it, so that simultaneous first starts agree on one complete
 * key.
 */
function createKeyFile(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomBytes(6).toString('hex')}`;
  try {
    writeFileSync(draft, `${randomBytes(32).toString('base64')}\n`, { mode: 0o600, flush: true });
    linkSync(draft, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

export const vaultService: Service<Vault> = {
  open: ({ settings, directories }) =>
    new Vault(settings.get(CREDENTIAL_KEYS) ?? [], join(directories.data, 'credential.key')),
};
