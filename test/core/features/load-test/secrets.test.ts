// These are previews only, which look up no name and open no connection.
import { expect, test } from 'vitest';
import { Home } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { startTarget } from './support.ts';

const SECRET = 'correct-horse-battery';
const { call } = openCaller(new Home(), { env: { UNIFI_BENCH_ALLOW_HOSTS: 'shop.test' } });
const preview = (input) => call('wrk', { url: 'https://shop.test', ...input, dry_run: true });

test.each([
  { bearer: SECRET },
  { bearer: SECRET, url: 'http://shop.test' },
  { bearer: SECRET, fingerprint: 'ab'.repeat(32) },
  { login_url: '/login', login_body: `pin=${SECRET}` },
  { headers: { 'X-Odd': SECRET } },
  { url: `https://shop.test/?api_key=${SECRET}` },
  { body: JSON.stringify({ password: SECRET }) },
  { body: `password=${SECRET}` },
  { scenario: 'requests: [{path: "/{{token}}"}]', vars: { token: SECRET } },
])('credential %# goes beyond loopback only if the caller accepts that', async (input) => {
  await expect(preview(input)).rejects.toMatchObject({
    code: 'forbidden',
    hint: expect.stringContaining('--allow-exposed-credentials'),
  });
  const { warnings } = await preview({ ...input, allow_exposed_credentials: true });
  expect(warnings.join()).toMatch(/can be intercepted|unencrypted/);
});

test('load without credentials needs no flag', async () => {
  const input = { url: 'https://shop.test/?page=2', headers: { Accept: 'text/html' }, body: '{}' };
  expect(await preview(input)).toMatchObject({ dry_run: true });
});

const { url } = await startTarget();
const inPath = `${url}/hooks/${SECRET}`;
const openapi = JSON.stringify({
  openapi: '3.0.0',
  paths: { '/hooks/{k}': { get: { parameters: [{ name: 'k', in: 'path', required: true }] } } },
});

test.each([
  { url: inPath, bearer: `Bearer ${SECRET}\n` },
  { url: inPath, api_key: SECRET },
  { url: inPath, basic_user: 'ops', basic_password: SECRET },
  { url: inPath, headers: { 'X-Odd': `Token ${SECRET}`, 'User-Agent': SECRET } },
  { url, login_url: `/login/${SECRET}`, login_body: JSON.stringify({ k: SECRET }) },
  { url: `${url}/?k=${SECRET}&${SECRET}` },
  { url, body: JSON.stringify({ k: SECRET }) },
  { url, scenario: 'requests: [{path: "/hooks/{{k}}"}]', vars: { k: SECRET } },
  { url, scenario: `variables: {k: ${SECRET}}\nrequests: [{path: "/hooks/{{k}}"}]` },
  { url, openapi, vars: { k: SECRET } },
])('preview %# shows no secret, whatever it is called', async (input) => {
  const shown = await preview(input);
  expect(shown.requests).toHaveLength(1);
  expect(JSON.stringify(shown)).not.toContain(SECRET);
});

test('the audit does not keep a credential that is repeated in the path', async () => {
  await preview({ url: `${url}/audited/${SECRET}`, api_key: SECRET });
  const { data } = await call('search_audit_log', { operation: 'wrk', limit: 1 });
  expect(JSON.stringify(data)).toContain('/audited/');
  expect(JSON.stringify(data)).not.toContain(SECRET);
});
