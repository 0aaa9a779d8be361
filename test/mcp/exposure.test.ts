// What the HTTP server does about being reached from other machines.
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Settings } from '../../src/core/platform/settings/settings.ts';
import { ServerCertificate } from '../../src/mcp/http/tls.ts';
import { factoryCertificate } from '../../src/simulator/server/certificates.ts';
import { Home } from '../support/cli.ts';
import { openCaller } from '../support/in-process.ts';
import { serveHttp } from '../support/mcp.ts';
import { serveRuntime } from '../support/remote.ts';

const env = { MCP_AUTH_TOKEN: 'good', MCP_SERVER_PORT: '0' };

async function visit(url, token, headers = {}) {
  const target = new URL('/metrics', url);
  const request = (target.protocol === 'https:' ? https : http).get(target, {
    headers: { authorization: `Bearer ${token}`, ...headers },
    rejectUnauthorized: false,
    agent: false,
  });
  const [response] = await once(request, 'response');
  const fingerprint = response.socket.getPeerCertificate?.().fingerprint256;
  return { status: response.resume().statusCode, fingerprint };
}

test('plain HTTP beyond loopback needs a proxy in front, and TLS needs both files', async () => {
  const open = (settings) => ServerCertificate.open(new Settings(settings));
  for (const MCP_SERVER_HOST of ['0.0.0.0', '::', '127.example.com']) {
    await expect(open({ MCP_SERVER_HOST })).rejects.toThrow(/in the clear/);
    expect(await open({ MCP_SERVER_HOST, MCP_BEHIND_PROXY: 'true' })).toBeUndefined();
  }
  await expect(open({ MCP_TLS_CERT: 'cert.pem' })).rejects.toThrow(/both/);
  await expect(open({ MCP_TLS_CERT: 'absent', MCP_TLS_KEY: 'absent' })).rejects.toThrow(/ENOENT/);
});

test('a renewed certificate is served without a restart, and a broken pair never is', async () => {
  const home = new Home();
  const [old, renewed] = [await factoryCertificate(), await factoryCertificate()];
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(home.directory, name));
  await writeFile(cert, old.cert);
  await writeFile(key, old.key);
  const { url, output } = await serveHttp(home, {
    flags: ['--tls-cert', cert, '--tls-key', key],
    env: { ...env, MCP_TLS_RELOAD_SECONDS: '10ms' },
  });
  const logged = (pattern) =>
    expect.poll(() => output.stderr, { timeout: 30_000 }).toMatch(pattern);
  expect(output.stderr).toContain(old.fingerprint);
  expect((await visit(url, 'good', { host: 'unifi.local' })).status).toBe(200);
  expect((await visit(url, 'good', { host: 'other.test' })).status).toBe(403);

  await writeFile(cert, renewed.cert);
  await logged(/not a pair/);
  expect(await visit(url, 'good')).toEqual({ status: 200, fingerprint: old.fingerprint });

  await writeFile(cert, `${renewed.cert}\n${old.cert.slice(0, 200)}`);
  await writeFile(key, renewed.key);
  await logged(/bad end line/);
  expect(await visit(url, 'good')).toEqual({ status: 200, fingerprint: old.fingerprint });

  await writeFile(cert, renewed.cert);
  await logged(/Reloaded/);
  expect(await visit(url, 'good')).toEqual({ status: 200, fingerprint: renewed.fingerprint });
});

test('a good token works whatever has failed from its address', async () => {
  const url = await serveRuntime(
    openCaller(new Home(), { env: { ...env, MCP_AUTH_MAX_FAILURES: '1' } }).runtime,
  );
  const statuses = [];
  for (const token of ['bad', 'bad', 'good', 'bad'])
    statuses.push((await visit(url, token)).status);
  expect(statuses).toEqual([401, 429, 200, 429]);
});

test.each([
  ['', '192.0.2.1', '127.0.0.1'],
  ['198.51.100.1', '192.0.2.1', '127.0.0.1'],
  ['127.0.0.1', '192.0.2.66, 192.0.2.1', '192.0.2.1'],
  ['127.0.0.1, 198.51.100.0/24', '192.0.2.66, 192.0.2.1:5000, 198.51.100.7', '192.0.2.1'],
  ['127.0.0.0/8', '[2001:db8::1]:5000', '2001:db8::1'],
  ['127.0.0.1', '192.0.2.66, nonsense', '127.0.0.1'],
])('trusting "%s", X-Forwarded-For "%s" means %s', async (trusted, forwarded, address) => {
  const { runtime, call } = openCaller(new Home(), {
    env: { ...env, MCP_TRUSTED_PROXIES: trusted },
  });
  await visit(await serveRuntime(runtime), 'bad', { 'x-forwarded-for': forwarded });
  const { data } = await call('search_audit_log');
  expect(data.find(({ operation }) => operation === 'authenticate').details).toEqual({ address });
});

test.each(['proxy.test', '10.0.0.0/33'])('the proxy %s stops the start', async (proxy) => {
  const { runtime } = openCaller(new Home(), { env: { ...env, MCP_TRUSTED_PROXIES: proxy } });
  await expect(serveRuntime(runtime)).rejects.toThrow(/not an address or subnet/);
});
