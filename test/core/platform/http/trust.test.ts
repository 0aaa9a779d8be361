import { describe, expect, test, vi } from 'vitest';
import { formatFingerprint } from '../../../../src/core/platform/http/address.ts';
import { fetchCertificate } from '../../../../src/core/platform/http/certificate.ts';
import { environmentProxy } from '../../../../src/core/platform/http/proxy.ts';
import { Settings } from '../../../../src/core/platform/settings/settings.ts';
import {
  apiAt,
  connectionTo,
  connectProxy,
  failureOf,
  json,
  KEY,
  makeCertificate,
  makeClients,
  scopeOf,
  serve,
  silentServer,
} from './support.ts';

const certificate = await makeCertificate('localhost');
const other = await makeCertificate();
const { fingerprint } = certificate;
const secureServer = () => serve((_, response) => json(response, 'hello'), certificate);
const get = (url, options) => apiAt(url, options).request({ path: '/x' });

describe('certificates', () => {
  test('a pin accepts a self-signed certificate that omits the address', async () => {
    expect(await get((await secureServer()).url, { fingerprint })).toBe('hello');
  });

  test('a changed certificate gets no byte and no second try; both fingerprints show', async () => {
    const server = await secureServer();
    const error = await failureOf(get(server.url, { fingerprint: other.fingerprint }));
    expect(error.code).toBe('certificate');
    expect(error.message).toContain(formatFingerprint(fingerprint));
    expect(error.message).toContain(formatFingerprint(other.fingerprint));
    expect(error.hint).toContain('unifi controller trust harbour');
    await vi.waitFor(() => expect(server.open.size).toBe(0));
    expect([server.bytes(), server.connections]).toEqual([0, 1]);
  });

  test('with no pin, a self-signed one is refused unless verification is off', async () => {
    const server = await secureServer();
    expect((await failureOf(get(server.url, {}))).message).toMatch(/self-signed/);
    expect(server.bytes()).toBe(0);
    expect(await get(server.url, { insecure: true })).toBe('hello');
    expect(server.bytes()).toBeGreaterThan(0);
  });

  test('a pin wins over a CA and over verification being off', async () => {
    const { port } = await secureServer();
    const lax = { fingerprint: other.fingerprint, ca: certificate.cert, insecure: true };
    expect((await failureOf(get(`https://localhost:${port}`, lax))).code).toBe('certificate');
  });

  test('a CA file vouches for its own certificates, under their own names', async () => {
    const { port, url } = await secureServer();
    const named = `https://localhost:${port}`;
    expect(await get(named, { ca: certificate.cert })).toBe('hello');
    expect((await failureOf(get(url, { ca: certificate.cert }))).message).toMatch(/another name/);
    expect((await failureOf(get(named, { ca: other.cert }))).code).toBe('certificate');
  });

  test('an overridden address is verified under its name and bypasses HTTPS_PROXY', async () => {
    const { port, requests } = await serve((_, response) => json(response, 1), other);
    const proxy = await connectProxy(port);
    const addressOverride = () => ({ host: '127.0.0.1', port });
    await makeClients({ HTTPS_PROXY: proxy.url }, { addressOverride })
      .cloud(connectionTo('https://unifi.local', { ca: other.cert }), scopeOf())
      .request({ path: '/x' });
    expect([requests[0].headers.host, proxy.tunnels]).toEqual(['unifi.local', []]);
  });

  test('one is fetched, through a proxy too, without a request', async () => {
    const server = await secureServer();
    const proxy = await connectProxy(server.port);
    const options = { settings: new Settings({}), signal: scopeOf().signal };
    for (const endpoint of [{}, { proxy: proxy.url }]) {
      expect(await fetchCertificate(connectionTo(server.url, endpoint), options)).toEqual({
        fingerprint,
        subject: 'CN=localhost',
        issuer: 'CN=localhost',
        validTo: expect.stringMatching(/^\d{4}-.*Z$/),
        trustedBySystem: false,
      });
    }
    expect([server.bytes(), proxy.tunnels.length]).toEqual([0, 1]);
  });

  test('fetching from a silent port times out', async () => {
    const { port } = await silentServer();
    const settings = new Settings({ UNIFI_REQUEST_TIMEOUT: '0.1' });
    const endpoint = connectionTo(`https://127.0.0.1:${port}`);
    const error = await failureOf(fetchCertificate(endpoint, { settings, ...scopeOf() }));
    expect(error.code).toBe('timeout');
  });
});

describe('proxies', () => {
  test('HTTPS_PROXY carries the request, with its own login and not the key', async () => {
    const server = await secureServer();
    const proxy = await connectProxy(server.port);
    const environment = { https_proxy: proxy.url.replace('//', '//me:p%40ss@') };
    expect(await get(server.url, { fingerprint, environment })).toBe('hello');
    const [{ target, headers }] = proxy.tunnels;
    expect(target).toBe(`127.0.0.1:${server.port}`);
    expect(headers['proxy-authorization']).toBe(`Basic ${btoa('me:p@ss')}`);
    expect(JSON.stringify(headers)).not.toContain(KEY);
    expect(server.requests[0].headers).not.toHaveProperty('proxy-authorization');
  });

  test("NO_PROXY exempts a host, but a controller's own proxy wins over both", async () => {
    const server = await secureServer();
    const [shared, own] = [await connectProxy(server.port), await connectProxy(server.port)];
    const environment = { HTTPS_PROXY: shared.url, NO_PROXY: '127.0.0.1' };
    await get(server.url, { fingerprint, environment });
    await get(server.url, { fingerprint, environment, proxy: own.url });
    expect([shared.tunnels.length, own.tunnels.length]).toEqual([0, 1]);
  });

  test('the pin holds through a proxy', async () => {
    const server = await secureServer();
    const { url: proxy } = await connectProxy(server.port);
    const error = await failureOf(get(server.url, { fingerprint: other.fingerprint, proxy }));
    expect([error.code, server.bytes()]).toEqual(['certificate', 0]);
  });

  test('a refusal names the proxy and not its password', async () => {
    const server = await secureServer();
    const { url } = await connectProxy(server.port, { status: 407 });
    const error = await failureOf(get(server.url, { proxy: url.replace('//', '//me:hunter2@') }));
    expect(error).toMatchObject({ code: 'unreachable', hint: expect.stringContaining('login') });
    expect(error.message).toMatch(/through the proxy 127.0.0.1:\d+: the proxy answered 407/);
    expect(JSON.stringify(error)).not.toContain('hunter2');
  });

  test('one that never answers costs one timeout and no socket', async () => {
    const server = await secureServer();
    const proxy = await silentServer();
    const environment = { UNIFI_REQUEST_TIMEOUT: '0.3', HTTPS_PROXY: `127.0.0.1:${proxy.port}` };
    expect((await failureOf(get(server.url, { environment }))).code).toBe('timeout');
    await vi.waitFor(() => expect(proxy.open.size).toBe(0), 10_000);
  });

  test('a tunnel to a silent controller times out and is closed', async () => {
    const server = await silentServer();
    const { url: proxy } = await connectProxy(server.port);
    const environment = { UNIFI_REQUEST_TIMEOUT: '0.3' };
    const error = await failureOf(get(`https://127.0.0.1:${server.port}`, { proxy, environment }));
    expect(error.code).toBe('timeout');
    await vi.waitFor(() => expect(server.open.size).toBe(0), 10_000);
  });

  test.each([
    ['*', 'a.example.com', true],
    ['example.com', 'a.example.com', true],
    ['x.test, .Example.com', 'example.com', true],
    ['*.example.com', 'a.example.com', true],
    ['example.com', 'badexample.com', false],
    ['example.com:8443', 'example.com', false],
    ['example.com:443', 'example.com', true],
    ['192.0.2.0/24', '192.0.2.9', true],
    ['192.0.2.0/24', '192.0.3.9', false],
    ['2.9,192.0.2.0/99', '192.0.2.9', false],
    ['2001:db8::/32', '2001:db8::1', true],
    ['::1', '::1', true],
  ])('NO_PROXY=%s exempts %s: %s', (NO_PROXY, host, exempt) => {
    const settings = new Settings({ HTTPS_PROXY: 'proxy.test:3128', NO_PROXY });
    expect(environmentProxy(host, 443, settings) === null).toBe(exempt);
  });
});

test('a redirect is reported and never followed', async () => {
  const elsewhere = await serve((_, response) => json(response, 1));
  const location = `${elsewhere.url}/in?token=abc`;
  const server = await serve((_, response) => response.writeHead(307, { location }).end());
  const error = await failureOf(get(server.url, {}));
  expect(error).toMatchObject({ code: 'bad_response', status: 307 });
  expect(error.message).toContain(`redirected to ${elsewhere.url}/in (`);
  expect(elsewhere.connections).toBe(0);
});
