// Tuned undici, with certificate pinning and nothing else.
import { createSecureContext } from 'node:tls';
import { buildConnector, Client } from 'undici';

const hex = (fingerprint) => fingerprint.replaceAll(':', '').toLowerCase();
const dial = buildConnector({
  rejectUnauthorized: false,
  maxCachedSessions: 0,
  secureContext: createSecureContext(),
});

const pinnedTo = (fingerprint) => (options, done) =>
  dial(options, (error, socket) => {
    if (error) return done(error, null);
    const matches = hex(socket.getPeerX509Certificate().fingerprint256) === hex(fingerprint);
    return matches ? done(null, socket) : done(new Error('Wrong certificate'), null);
  });

export const pinnedClient = ({ url, fingerprint }) =>
  new Client(url, { connect: pinnedTo(fingerprint) });
