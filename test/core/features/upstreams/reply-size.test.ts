import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { UpstreamConnection } from '../../../../src/core/features/upstreams/connection.ts';
import { Home, onCleanup } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

const MEGABYTE = 'x'.repeat(2 ** 20);
const event = (message) => `data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\r\n\r\n`;

/** Its one tool answers with `size` megabytes, after `notices` notifications of a megabyte each. */
async function connectTo(style) {
  let standing;
  const server = createServer(async (request, response) => {
    const stream = () => response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (request.method !== 'POST') {
      if (style !== 'sse') return response.writeHead(405).end();
      return (standing = stream()).write('event: endpoint\ndata: /messages\n\n');
    }
    const { id, method, params } = JSON.parse(await text(request));
    if (id === undefined || style === 'sse') response.writeHead(202).end();
    if (id === undefined) return;
    const { size = 0, notices = 0 } = params?.arguments ?? {};
    const serverInfo = { name: 'big', version: '1' };
    const result = {
      initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo },
      ping: {},
      'tools/call': { content: [{ type: 'text', text: MEGABYTE.repeat(size) }] },
    }[method];
    if (style === 'json') {
      response.writeHead(200, { 'content-type': 'application/json' });
      return response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    }
    const notice = event({
      method: 'notifications/message',
      params: { level: 'info', data: MEGABYTE },
    });
    const events = notice.repeat(notices) + event({ id, result });
    return style === 'sse' ? standing.write(events) : stream().end(events);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  const launch = { transport: style === 'sse' ? 'sse' : 'http', url };
  const connection = new UpstreamConnection(openCaller(new Home()).runtime, 'big', launch, {});
  onCleanup(async () => (await connection.close(), server.closeAllConnections(), server.close()));
  await connection.open(() => {});
  const watch = { signal: new AbortController().signal, progress() {} };
  return (input) => connection.call({ name: 'read' }, input, watch);
}

test.each(['json', 'stream'])('a %s reply over 10 MB fails that call alone', async (style) => {
  const call = await connectTo(style);
  await expect(call({ size: 11 })).rejects.toMatchObject({ code: 'limit_exceeded' });
  expect((await call({ size: 1, notices: 11 })).content[0].text).toHaveLength(MEGABYTE.length);
});

test('over sse, it ends the connection', async () => {
  const call = await connectTo('sse');
  expect((await call({ size: 1 })).content[0].text).toHaveLength(MEGABYTE.length);
  await expect(call({ size: 11 })).rejects.toThrow(/big failed/);
});
