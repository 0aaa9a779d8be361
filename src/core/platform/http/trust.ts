// The TLS handshake, and the check of the server's certificate.
import { LRUCache } from 'lru-cache';
import { isIP, type Socket } from 'node:net';
import tls from 'node:tls';
import { UnifiError } from '../../util/errors.ts';
import { formatFingerprint, parseFingerprint } from './address.ts';
import type { Endpoint } from './endpoint.ts';
import { openTunnel } from './proxy.ts';
import { type HttpRoute, openTcp, SLOW_LINK_OPTIONS, ready } from './route.ts';

/** PEM text, or the system's roots, or none where a pin decides. */
export type Roots = string;
export const SYSTEM_ROOTS: Roots = 'system';
const NO_ROOTS: Roots = 'none';

// A context costs milliseconds and most of a megabyte, so controllers share them.
const contexts = new LRUCache<Roots, tls.SecureContext>({ max: 64 });

function contextFor(roots: Roots): tls.SecureContext {
  let context = contexts.get(roots);
  if (!context) {
    const ca = roots === NO_ROOTS ? [] : roots;
    context = tls.createSecureContext(roots === SYSTEM_ROOTS ? {} : { ca });
    contexts.set(roots, context);
  }
  return context;
}

/** Completes a handshake with any certificate. `authorized` says whether the roots trust it. */
export async function handshake(route: HttpRoute, roots: Roots, signal: AbortSignal) {
  const socket = tls.connect({
    ...(route.proxy && { socket: await openTunnel(route.proxy, route, signal) }),
    host: route.host,
    port: route.port,
    ...SLOW_LINK_OPTIONS,
    ...(!isIP(route.hostname) && { servername: route.hostname }),
    secureContext: contextFor(roots),
    rejectUnauthorized: false,
    checkServerIdentity: (_host, peer) => tls.checkServerIdentity(route.hostname, peer),
  });
  return ready(socket, 'secureConnect', signal);
}

/**
 * Opens a socket that is safe to send a credential on. TLS sessions are not resumed, so every
 * certificate is checked.
 */
export async function openTrusted(
  endpoint: Endpoint & { name: string },
  route: HttpRoute,
  signal: AbortSignal,
): Promise<Socket> {
  if (!route.secure) return openTcp(route, signal);
  const { fingerprint: pinned, insecure, ca } = endpoint;
  const roots = pinned || insecure ? NO_ROOTS : (ca ?? SYSTEM_ROOTS);
  const socket = await handshake(route, roots, signal);
  if (!pinned && (insecure || socket.authorized)) return socket;

  const shown = socket.getPeerX509Certificate()?.fingerprint256;
  const presented = shown ? parseFingerprint(shown) : null;
  if (pinned && presented === pinned) return socket;
  socket.destroy();
  throw distrust(endpoint, presented, String(socket.authorizationError));
}

const REASONS: Record<string, string> = {
  DEPTH_ZERO_SELF_SIGNED_CERT: 'it is self-signed',
  SELF_SIGNED_CERT_IN_CHAIN: 'its issuer is unknown',
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: 'its issuer is unknown',
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: 'its issuer is unknown',
  CERT_HAS_EXPIRED: 'it has expired',
  ERR_TLS_CERT_ALTNAME_INVALID: 'it is for another name',
};

function distrust(
  { name, fingerprint: pinned }: Endpoint & { name: string },
  presented: string | null,
  reason: string,
): UnifiError {
  const seen = presented ? formatFingerprint(presented) : 'none';
  const problem = pinned
    ? `the certificate is not the pinned one. Pinned: ${formatFingerprint(pinned)}.`
    : `the certificate is not trusted: ${REASONS[reason] ?? reason}.`;
  return new UnifiError('certificate', `${name}: ${problem} Presented: ${seen}.`, {
    hint: `Nothing was sent. If the presented certificate is the controller's own, accept it with \`unifi controller trust ${name}\`.`,
    details: { pinned_fingerprint: pinned, presented_fingerprint: presented },
  });
}
