import { request } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { type FleetSpec, startSimulator } from '../../src/simulator/index.ts';

export const INTEGRATION = '/proxy/network/integration/v1';
export const CLASSIC = '/proxy/network/api';

export async function simulate(spec: FleetSpec) {
  const simulator = await startSimulator(spec);
  onTestFinished(() => simulator.close());
  return simulator;
}

/** One request by Node's own client, with the row's key if it has one. */
export async function send(row, path, { body, headers, ...options } = {}) {
  const response = await new Promise((resolve, reject) => {
    const settings = {
      method: body === undefined ? 'GET' : 'POST',
      agent: false,
      rejectUnauthorized: false,
      headers: {
        ...(row.api_key && { 'x-api-key': row.api_key }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      ...options,
    };
    request(row.url + path, settings, resolve)
      .on('error', reject)
      .end(JSON.stringify(body));
  });
  const fingerprint = response.socket.getPeerCertificate().fingerprint256;
  const bytes = await buffer(response);
  return {
    status: response.statusCode,
    headers: response.headers,
    fingerprint,
    bytes,
    get body() {
      return JSON.parse(bytes.toString());
    },
  };
}

export async function logIn(row, path = '/api/auth/login') {
  const reply = await send(row, path, { body: { username: row.username, password: row.password } });
  const cookie = reply.headers['set-cookie']?.map((line) => line.split(';')[0]).join('; ');
  return Object.assign(reply, { cookie });
}
