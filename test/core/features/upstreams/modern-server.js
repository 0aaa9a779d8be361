// A server that speaks only protocol 2026-07-28: `node modern-server.js [http]`.
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createServer } from 'node:http';
import * as z from 'zod';

const annotations = { readOnlyHint: true };
const text = (text) => ({ content: [{ type: 'text', text }] });
let grown = false;
let handler;

function build() {
  const server = new McpServer({ name: 'modern', version: '0' });
  const sprout = () => server.registerTool('sprout', { annotations }, () => text('New.'));
  // Over HTTP, the server refuses a call that does not repeat this argument in a header.
  const inputSchema = z.object({ region: z.string().meta({ 'x-mcp-header': 'Region' }) });
  server.registerTool('locate', { annotations, inputSchema }, ({ region }) => ({
    ...text(region),
    structuredContent: [region],
  }));
  server.registerTool('interview', { annotations }, () =>
    inputRequired({ inputRequests: { roots: inputRequired.listRoots() } }),
  );
  server.registerTool('grow', { annotations }, () => {
    grown = true;
    if (handler) handler.notify.toolsChanged();
    else sprout();
    return text('Grown.');
  });
  if (grown) sprout();
  return server;
}

if (process.argv[2] === 'http') {
  handler = createMcpHandler(build, { legacy: 'reject' });
  const server = createServer(toNodeHandler(handler));
  server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/`));
} else {
  serveStdio(build, { legacy: 'reject' });
}
