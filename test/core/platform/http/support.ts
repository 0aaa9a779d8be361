// Small servers on loopback, and clients to aim at them. All of it ends with the test.
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { generate } from 'selfsigned';
import { onTestFinished } from 'vitest';
import { Settings } from '../../../../src/core/platform/settings/settings.ts';
import { Clients } from '../../../../src/core/unifi/clients.ts';

export const KEY = 'example-key-0123456789';

export async function makeCertificate(name = 'unifi.local') {
  const pems = await generate([{ name: 'commonName', value: name }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 2, value: name }] }],
  });
  const { fingerprint256 } = new X509Certificate(pems.cert);
  const fingerprint = fingerprint256.replaceAll(':', '').toLowerCase();
  return { key: pems.private, cert: pems.cert, fingerprint };
}

export async function listen(server) {
  const state = { port: 0, connections: 0, open: new Set<net.Socket>() };
  server.on('connection', (socket) => {
    state.connections++;
    state.open.add(socket);
    socket.on('error', () => {}).on('close', () => state.open.delete(socket));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  state.port = server.address().port;
  onTestFinished(() => {
    for (const socket of state.open) socket.destroy();
    server.close();
  });
  return state;
}

/** Accepts connections and never says a word. */
export const silentServer = () => listen(net.createServer((socket) => socket.resume()));

export async function closedPort() {
  const server = net.createServer();
  const { port } = await listen(server);
  await once(server.close(), 'close');
  return port;
}

export function json(response, body, status = 200, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(body));
}

/** HTTPS when given a certificate. `bytes` counts what arrived after a handshake. */
export async function serve(handle, certificate?) {
  const requests = [];
  const listener = async (request, response) => {
    const { method, headers, url } = request;
    const { pathname: path, searchParams: query } = new URL(url, 'http://x');
    const body = Buffer.concat(await request.toArray()).toString();
    const seen = { method, url, path, query, headers, body, at: performance.now() };
    requests.push(seen);
    handle(seen, response, requests.length);
  };
  const server = certificate
    ? https.createServer(certificate, listener)
    : http.createServer(listener);
  const secured = [];
  server.on('secureConnection', (socket) => secured.push(socket));
  const state = await listen(server);
  const url = `${certificate ? 'https' : 'http'}://127.0.0.1:${state.port}`;
  const bytes = () => secured.reduce((total, socket) => total + socket.bytesRead, 0);
  return Object.assign(state, { url, requests, bytes });
}

/** A CONNECT proxy that leads every tunnel to `port` on loopback. */
export async function connectProxy(port, { status = 200 } = {}) {
  const tunnels = [];
  const server = http.createServer().on('connect', (request, socket) => {
    tunnels.push({ target: request.url, headers: request.headers });
    if (status !== 200) return void socket.end(`HTTP/1.1 ${status} No\r\n\r\n`);
    const onward = net.connect(port, '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(onward).pipe(socket);
    });
    onward.on('error', () => socket.destroy());
    socket.on('close', () => onward.destroy());
  });
  const state = await listen(server);
  return { url: `http://127.0.0.1:${state.port}`, tunnels };
}

export function connectionTo(url, { credential = { apiKey: KEY }, ...rest } = {} as never) {
  return {
    id: url,
    revision: '1',
    name: 'harbour',
    type: 'local',
    platform: null,
    url,
    fingerprint: null,
    ca: null,
    insecure: false,
    proxy: null,
    credential: () => credential,
    ...rest,
  };
}

export function memoryLogins() {
  const [saved, pauses] = [new Map(), new Map()];
  return {
    saved,
    loadPause: async ({ id }) => pauses.get(id),
    savePause: async ({ id }, pause) => void pauses.set(id, pause),
    load: async ({ id }) => saved.get(id),
    update: ({ id }, login) => void saved.set(id, login),
    renew: async ({ id }, _rejected, logIn) => saved.set(id, await logIn()).get(id),
  };
}

export const scopeOf = (signal = new AbortController().signal, mayWrite = true) => ({
  signal,
  mayWrite,
});

export function makeClients(environment = {}, options = {}) {
  const settings = new Settings({ UNIFI_RETRY_BACKOFF_FACTOR: '0', ...environment });
  const clients = new Clients({ settings, logins: memoryLogins(), ...options });
  onTestFinished(() => clients.close());
  return Object.assign(clients, { settings });
}

/** The thinnest way through the HTTP layer: any path, with a key, and no probe. */
export function apiAt(url, { environment = {}, signal = undefined, ...endpoint } = {}) {
  return makeClients(environment).cloud(connectionTo(url, endpoint), scopeOf(signal));
}

export function consoleOf(clients, connection, { scope = scopeOf(), ...ref } = {}) {
  const title = connection.name;
  const blank = { hostId: null, title, capabilities: null, onProbed() {} };
  return clients.console(connection, { ...blank, ...ref }, scope);
}

export async function failureOf(promise) {
  const outcome = await promise.then(
    (value) => ({ value }),
    (error) => ({ error }),
  );
  if ('error' in outcome) return outcome.error;
  throw new Error(`Expected a failure, got ${JSON.stringify(outcome.value)}`);
}
