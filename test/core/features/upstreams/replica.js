// A small MCP server that misbehaves on request: `node replica.js FOLDER [http]`.
// It reads its mood from FOLDER/mood, and notes its processes and calls in FOLDER.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const [folder, transport] = process.argv.slice(2);
const mood = () => readFileSync(join(folder, 'mood'), 'utf8');
const note = (file, value) => appendFileSync(join(folder, file), `${JSON.stringify(value)}\n`);
const tool = (name, readOnlyHint, properties = {}) => ({
  name,
  description: `The ${name} tool.`,
  inputSchema: { type: 'object', properties },
  annotations: { readOnlyHint },
});
const tools = () => [
  tool('peek', true, { count: { type: 'integer' } }),
  tool('poke', false, { text: {}, selector: {} }),
  tool('wipe', false, { confirm: { type: 'string' }, dry_run: { type: 'boolean' } }),
  tool('list_controllers', true),
  { ...tool('research', true), execution: { taskSupport: 'required' } },
  ...(mood() === 'grown' ? [tool('sprout', true)] : []),
];

note('pids', process.pid);
if (mood() === 'dead') {
  console.error(`No licence for ${process.env.LICENCE}`);
  process.exit(7);
}
if (mood() === 'chatty') console.log('Listening!\n{"not": "a message"}');
if (mood() === 'stubborn') {
  const forever = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)";
  note('pids', spawn(process.execPath, ['-e', forever], { stdio: 'ignore' }).pid);
  process.on('SIGTERM', () => {});
  setInterval(() => {}, 1000);
}

function handle({ id, method, params }, write) {
  const send = (message) => write(JSON.stringify({ jsonrpc: '2.0', ...message }));
  const reply = (result) => send({ id, result });
  if (id === undefined || mood() === 'mute') return;
  if (method === 'initialize') {
    const { protocolVersion } = params;
    const serverInfo = { name: 'replica', version: '0' };
    return reply({ protocolVersion, serverInfo, capabilities: { tools: { listChanged: true } } });
  }
  if (method === 'tools/list') {
    const index = mood() === 'looping' ? 0 : Number(params?.cursor ?? 0);
    const nextCursor = index + 1 < tools().length ? String(index + 1) : undefined;
    return reply({ tools: [tools()[index]], nextCursor });
  }
  if (method !== 'tools/call') return reply({});

  note('calls', params);
  if (params.arguments.hang || mood() === 'hang') return;
  if (params.arguments.answer) return reply(params.arguments.answer);
  if (params.arguments.megabytes) {
    return reply({
      content: [{ type: 'text', text: 'x'.repeat(params.arguments.megabytes * 1e6) }],
    });
  }
  if (mood() === 'crash') return process.kill(process.pid, 'SIGKILL');
  if (mood() === 'flood') return write('rubbish\n'.repeat(5000));
  if (mood() === 'misshapen') return reply({ content: 'rubbish' });
  if (mood() === 'rpc-error') return send({ id, error: { code: -32000, message: 'No.' } });
  if (mood() === 'grown') send({ method: 'notifications/tools/list_changed' });
  const text = mood() === 'refuse' ? 'No.' : JSON.stringify({ password: 'hunter2-hunter2' });
  const answer = { content: [{ type: 'text', text }], isError: mood() === 'refuse' };
  setTimeout(() => reply(answer), mood() === 'slow' ? 1500 : 0);
}

if (transport === 'http') {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = JSON.parse(Buffer.concat(await request.toArray()));
    const session = mood() === 'restarted' ? 'second' : 'first';
    if (message.method !== 'initialize' && request.headers['mcp-session-id'] !== session) {
      return response.writeHead(404).end();
    }
    if (message.id === undefined) return response.writeHead(202).end();
    response.writeHead(200, { 'content-type': 'text/event-stream', 'mcp-session-id': session });
    response.write(':\n\n', () => handle(message, (line) => response.end(`data: ${line}\n\n`)));
  });
  server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/`));
} else {
  createInterface(process.stdin).on('line', (line) => handle(JSON.parse(line), console.log));
}
