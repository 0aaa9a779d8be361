// The server's certificate, and the rule that tokens never cross a network in the clear.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createSecureContext } from 'node:tls';
import { setTimeout as sleep } from 'node:timers/promises';
import { tidyText } from '../../core/platform/files/text.ts';
import { isLoopback } from '../../core/platform/http/address.ts';
import type { Log } from '../../core/platform/log.ts';
import {
  MCP_BEHIND_PROXY,
  MCP_HOST,
  MCP_TLS_CERT,
  MCP_TLS_KEY,
  MCP_TLS_RELOAD,
} from '../../core/platform/settings/mcp.ts';
import type { Settings } from '../../core/platform/settings/settings.ts';
import { messageOf, UnifiError } from '../../core/util/errors.ts';
import { timerMs } from '../../core/util/values.ts';

interface KeyPair {
  cert: string;
  key: string;
  leaf: X509Certificate;
}

export class ServerCertificate {
  current: KeyPair;
  readonly #read: () => Promise<KeyPair>;
  readonly #reloadMs: number;

  private constructor(current: KeyPair, read: () => Promise<KeyPair>, reloadMs: number) {
    this.current = current;
    this.#read = read;
    this.#reloadMs = reloadMs;
  }

  /** Undefined where the server is to speak plain HTTP. Throws where it may not. */
  static async open(settings: Settings): Promise<ServerCertificate | undefined> {
    const [certPath, keyPath] = [settings.get(MCP_TLS_CERT), settings.get(MCP_TLS_KEY)];
    if (certPath && keyPath) {
      const read = () => readPair(certPath, keyPath);
      return new ServerCertificate(await read(), read, timerMs(settings.get(MCP_TLS_RELOAD)));
    }
    if (certPath ?? keyPath) {
      throw new UnifiError('invalid_setting', 'TLS needs both a certificate and its key.', {
        hint: `Give --tls-cert and --tls-key, or set ${MCP_TLS_CERT.name} and ${MCP_TLS_KEY.name}.`,
      });
    }
    const host = settings.get(MCP_HOST);
    if (isLoopback(host) || settings.get(MCP_BEHIND_PROXY)) return undefined;
    const message = `Plain HTTP on ${host} would let tokens cross the network in the clear.`;
    throw new UnifiError('invalid_setting', message, {
      hint: `Give --tls-cert and --tls-key. If a TLS proxy stands in front, add --behind-proxy or set ${MCP_BEHIND_PROXY.name}=true.`,
    });
  }

  isFor(hostname: string): boolean {
    return this.current.leaf.checkHost(hostname) !== undefined;
  }

  /**
   * Hands each renewed pair to `use`, until `stop`. It polls because certbot and Kubernetes renew by
   * swapping a symbolic link, which a file watcher misses.
   */
  async watch(use: (pair: KeyPair) => void, log: Log, stop: AbortSignal): Promise<void> {
    let lastProblem: string | undefined;
    while (await sleep(this.#reloadMs, true, { signal: stop }).catch(() => false)) {
      try {
        const pair = await this.#read();
        lastProblem = undefined;
        if (pair.cert === this.current.cert) continue;
        use(pair);
        this.current = pair;
        log('info', `Reloaded the certificate. ${this.describe()}`);
      } catch (error) {
        const problem = messageOf(error);
        if (problem !== lastProblem) log('warn', `${problem} The previous one stays in use.`);
        lastProblem = problem;
      }
    }
  }

  describe(): string {
    const { fingerprint256, validTo } = this.current.leaf;
    return `Its fingerprint is ${fingerprint256}, and it is valid until ${new Date(validTo).toISOString().slice(0, 10)}.`;
  }
}

async function readPem(path: string): Promise<string> {
  const text = tidyText(await readFile(path, 'utf8'));
  // OpenSSL's own error for an empty, DER or UTF-16 file names no cause.
  if (!text.includes('-----BEGIN ')) throw new Error(`${path} has no BEGIN line in plain text`);
  return text;
}

async function readPair(certPath: string, keyPath: string): Promise<KeyPair> {
  try {
    const [cert, key] = await Promise.all([readPem(certPath), readPem(keyPath)]);
    const leaf = new X509Certificate(cert);
    // A secure context alone accepts a key of another type than the certificate's.
    if (!leaf.checkPrivateKey(createPrivateKey(key))) throw new Error('they are not a pair');
    // Reads the rest of the chain too.
    createSecureContext({ cert, key });
    return { cert, key, leaf };
  } catch (cause) {
    const message = `The certificate ${certPath} cannot be used with the key ${keyPath}: ${messageOf(cause)}.`;
    throw new UnifiError('invalid_setting', message, {
      hint: "Both must be PEM files, with the server's certificate first and no passphrase on the key.",
      cause,
    });
  }
}
