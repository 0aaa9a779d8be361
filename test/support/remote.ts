// A remote command line, and what may stand between it and its server.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { remoteTools } from '../../src/cli/remote/tools.ts';
import { Settings } from '../../src/core/platform/settings/settings.ts';
import { Host } from '../../src/mcp/host.ts';
import { serveHttp } from '../../src/mcp/http/serve.ts';
import { Home, onCleanup } from './cli.ts';

/** A machine that has nothing but a token. */
export const remoteHome = (url, token, env = {}) =>
  new Home({ UNIFI_SERVER: String(url), UNIFI_TOKEN: token, ...env });

/** Serves a runtime from this process, and resolves to its URL. It needs MCP_SERVER_PORT=0. */
export function serveRuntime(runtime) {
  const stop = new AbortController();
  return new Promise((resolve, reject) => {
    const log = (_level, _message, fields) => fields?.url && resolve(fields.url);
    const options = { role: 'fleet-admin', stop: stop.signal, log };
    const served = serveHttp(new Host(runtime, ['default']), options).catch(reject);
    onCleanup(() => (stop.abort(), served));
  });
}

/** Like `openCaller`, but each call goes the way of a remote command. */
export function openRemoteCaller(server, token) {
  const warnings = [];
  const tools = remoteTools(
    { server, token, fingerprint: null },
    {
      settings: new Settings({}),
      directories: { config: new Home().directory },
      version: '0.0.0',
      warn: (message) => warnings.push(message),
    },
  );
  const outcome = (tool, input = {}, request = {}) =>
    tools.call({ tool, arguments: input, signal: new AbortController().signal, ...request });
  const call = async (tool, input?, request?) => (await outcome(tool, input, request)).result;
  return { warnings, outcome, call };
}

/**
 * A proxy on loopback, over TLS if given a certificate. `intercept({message, response, relay})` may
 * answer in its place: `relay(message)` resolves to the server's reply. `seen` lists the messages.
 */
export async function startProxy(target, { certificate = undefined } = {}) {
  const proxy = { seen: [], intercept: undefined };
  const server = (certificate ? https : http).createServer(certificate ?? {});
  server.on('request', async (request, response) => {
    const message = JSON.parse(await buffer(request));
    proxy.seen.push(message);
    const relay = async (sent = message) => {
      const headers = { ...request.headers };
      delete headers['content-length'];
      const onward = http.request(target, { method: 'POST', headers, agent: false });
      response.on('close', () => onward.on('error', () => {}).destroy());
      return (await once(onward.end(JSON.stringify(sent)), 'response'))[0];
    };
    const pass = (reply) => {
      reply.on('error', () => response.destroy());
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    };
    const handle = proxy.intercept ?? (async () => pass(await relay()));
    await Promise.resolve(handle({ message, response, relay, pass })).catch(() =>
      response.destroy(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onCleanup(() => (server.closeAllConnections(), server.close()));
  const url = `${certificate ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
  return Object.assign(proxy, { url, server });
}
