// The protocol's own suite. Its other scenarios call its fixture tools, or need prompts, logging,
// completion or subscriptions, which this server does not offer.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Home, onCleanup, ROOT } from '../support/cli.ts';
import { serveHttp } from '../support/mcp.ts';

const SUITE = join(ROOT, 'node_modules/.bin/conformance');
const home = new Home();
const { url } = await serveHttp(home, {
  env: { MCP_AUTH_TOKEN: 'key' },
  flags: ['--tools', 'default,all'],
});

// The suite cannot send a token, so this adds one and passes all else as it came, Host included.
const relay = createServer((incoming, outgoing) => {
  const headers = { ...incoming.headers, authorization: 'Bearer key' };
  const onward = request(url, { method: incoming.method, headers }, (reply) => {
    reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
  });
  incoming.pipe(onward.on('error', () => outgoing.destroy()));
});
await once(relay.listen(0, '127.0.0.1'), 'listening');
onCleanup(() => relay.close().closeAllConnections());
// Given an IP address, Node 26 labels the socket with the Host header, which our guard refuses.
const relayUrl = `http://localhost:${relay.address().port}/mcp`;

test.each([
  'server-initialize',
  'ping',
  'tools-list',
  'tools-call-error',
  'resources-list',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
])('%s', async (scenario) => {
  const args = ['server', '--url', relayUrl, '--scenario', scenario];
  const { code, stdout, stderr } = await home.spawn(process.execPath, [SUITE, ...args]).done;
  expect(stdout, stderr).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
  expect(code).toBe(0);
});
