import type { Socket } from 'node:net';
import { UnifiError } from '../../util/errors.ts';
import { timerMs } from '../../util/values.ts';
import { REQUEST_TIMEOUT } from '../settings/http.ts';
import { parseFingerprint } from './address.ts';
import type { Endpoint } from './endpoint.ts';
import { connectFailure, type HttpRoute, type RouteOptions, routeTo, timedOut } from './route.ts';
import { handshake, SYSTEM_ROOTS } from './trust.ts';

export interface Certificate {
  /** SHA-256, as 64 lower-case hex digits. */
  fingerprint: string;
  subject: string;
  issuer: string;
  /** An ISO time. */
  validTo: string;
  /** Whether the system's root certificates trust it for this name, so that it needs no pin. */
  trustedBySystem: boolean;
}

export interface InspectOptions extends RouteOptions {
  signal: AbortSignal;
}

/** Opens a socket within the request timeout, for the caller to look at and destroy. */
export async function inspect<S extends Socket>(
  endpoint: Endpoint,
  options: InspectOptions,
  open: (route: HttpRoute, signal: AbortSignal) => Promise<S>,
): Promise<S> {
  const route = routeTo(endpoint, options);
  const seconds = options.settings.get(REQUEST_TIMEOUT);
  const timeout = AbortSignal.timeout(timerMs(seconds));
  try {
    return await open(route, AbortSignal.any([options.signal, timeout]));
  } catch (error) {
    options.signal.throwIfAborted();
    throw timeout.aborted ? timedOut(route, seconds) : connectFailure(error, route);
  }
}

/** The certificate that an endpoint presents, trusted or not. No request is sent. */
export async function fetchCertificate(
  endpoint: Endpoint,
  options: InspectOptions,
): Promise<Certificate> {
  if (!endpoint.url.startsWith('https:')) {
    throw new UnifiError('invalid_input', `${endpoint.url} is plain HTTP: it has no certificate.`, {
      hint: 'There is nothing to trust. Use an https:// address to have one checked.',
    });
  }
  const socket = await inspect(endpoint, options, (route, signal) =>
    handshake(route, SYSTEM_ROOTS, signal),
  );
  const certificate = socket.getPeerX509Certificate();
  socket.destroy();
  if (!certificate) {
    throw new UnifiError('certificate', `${endpoint.url} presented no certificate.`, {
      hint: "Check that the address and port are the controller's.",
    });
  }
  return {
    fingerprint: parseFingerprint(certificate.fingerprint256),
    subject: oneLine(certificate.subject),
    issuer: oneLine(certificate.issuer),
    validTo: new Date(certificate.validTo).toJSON(),
    trustedBySystem: socket.authorized,
  };
}

/** Node gives undefined for an empty name, whatever its types say. */
function oneLine(name: string | undefined): string {
  return name?.replaceAll('\n', ', ') ?? '';
}
