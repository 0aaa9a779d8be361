import { X509Certificate } from 'node:crypto';
import type { generate } from 'selfsigned';

export interface Certificate {
  key: string;
  cert: string;
  /** SHA-256, in upper case with colons. */
  fingerprint: string;
  /** The certificate of the authority that signed it, if one did. */
  ca?: string;
}

type Options = NonNullable<Parameters<typeof generate>[1]>;

const DAY = 86_400_000;

async function issue(commonName: string, options: Options): Promise<Certificate> {
  // Slow to load, and the demo needs it on its first run only.
  const { default: selfsigned } = await import('selfsigned');
  const issued = await selfsigned.generate([{ name: 'commonName', value: commonName }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - DAY),
    notAfterDate: new Date(Date.now() + 3650 * DAY),
    ...options,
  });
  const fingerprint = new X509Certificate(issued.cert).fingerprint256;
  return { key: issued.private, cert: issued.cert, fingerprint };
}

/** Like a console's factory certificate: self-signed, and silent about its address. */
export const factoryCertificate = () =>
  issue('unifi.local', {
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 2, value: 'unifi.local' }] }],
  });

/** Valid for 127.0.0.1 and localhost, to a client that trusts its `ca`. */
export async function signedCertificate(): Promise<Certificate> {
  const authority = await issue('Simulator CA', {
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true, critical: true },
    ],
  });
  const leaf = await issue('localhost', {
    ca: authority,
    extensions: [
      {
        name: 'subjectAltName',
        altNames: [
          { type: 2, value: 'localhost' },
          { type: 7, ip: '127.0.0.1' },
        ],
      },
    ],
  });
  return { ...leaf, ca: authority.cert };
}
