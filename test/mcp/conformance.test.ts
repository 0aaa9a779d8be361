// The protocol's own suite. Its other scenarios call its fixture tools, or need prompts, logging,
// completion or subscriptions, which this server does not offer.
// @module-tag stress
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { Home, onCleanup, ROOT } from '../support/cli.ts';
import { serveHttp } from '../support/mcp.ts';

const SUITE = join(ROOT, 'node_modules/.bin/conformance');
/** The suite needs Node 22 or later. `.ci/run` installs the current LTS here. */
const NODE =
  parseInt(process.versions.node) >= 22 ? process.execPath : join(ROOT, '.cache/node-lts/bin/node');

const SHARED = [
  'tools-list',
  'tools-call-error',
  'resources-list',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
];
const SCENARIOS = {
  '2025-11-25': ['server-initialize', 'server-session-lifecycle', 'ping', ...SHARED],
  '2026-07-28': [
    'server-stateless',
    'caching',
    'http-header-validation',
    'sep-2164-resource-not-found',
    'input-required-result-unsupported-methods',
    ...SHARED,
  ],
};

/** Checks that cannot apply to this server, by scenario. */
const INAPPLICABLE = {
  // Both call the fixture tool `test_missing_capability`.
  'server-stateless': [
    'sep-2575-server-rejects-undeclared-capability',
    'sep-2575-missing-capability-http-400',
  ],
  // It lists prompts, which the server does not declare.
  caching: ['sep-2549-prompts-list-caching-hints'],
};

/** The suite cannot send a token, so this adds one and passes all else as it came, Host included. */
async function startRelay(url) {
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
  return `http://localhost:${relay.address().port}/mcp`;
}

describe.skipIf(!existsSync(NODE) && process.env.CI !== 'true')('conformance', () => {
  const home = new Home();
  let url;
  beforeAll(async () => {
    const flags = ['--demo', '--tools', 'default,all'];
    url = await startRelay((await serveHttp(home, { env: { MCP_AUTH_TOKEN: 'key' }, flags })).url);
  });

  test.each(
    Object.entries(SCENARIOS).flatMap(([revision, names]) => names.map((name) => [revision, name])),
  )('%s: %s', async (revision, scenario) => {
    const results = join(home.directory, `${revision}-${scenario}`);
    const args = ['--url', url, '--scenario', scenario, '--spec-version', revision, '-o', results];
    const { stderr } = await home.spawn(NODE, [SUITE, 'server', ...args]).done;
    expect(existsSync(results), stderr).toBe(true);

    const [run] = readdirSync(results);
    const checks = JSON.parse(readFileSync(join(results, run, 'checks.json'), 'utf8'));
    const faults = checks.filter(({ status }) => ['FAILURE', 'WARNING'].includes(status));
    expect(
      faults.map(({ id }) => id),
      JSON.stringify(faults),
    ).toEqual(INAPPLICABLE[scenario] ?? []);
    expect(checks.map(({ status }) => status)).toContain('SUCCESS');
  });
});
