import type { RequestId, Transport } from '@modelcontextprotocol/server';
import { serveStdio as serve, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { PassThrough } from 'node:stream';
import { localPrincipal } from '../core/auth/identity.ts';
import { MAX_INPUT_BYTES } from '../core/platform/settings/limits.ts';
import type { Caller } from '../core/tool/caller.ts';
import { endEarlyHandshake } from './handshake.ts';
import type { Host } from './host.ts';
import { createServer, sessionSelection } from './server.ts';

/** Serves one client until either pipe closes or `stop` is aborted, and lets running calls finish. */
export async function serveStdio(host: Host, stop: AbortSignal): Promise<void> {
  const { runtime } = host;
  const identify = () => localPrincipal(runtime);
  const { name, role } = await identify();
  const caller: Caller = { channel: 'stdio', identify, selection: sessionSelection() };

  const answeredId = endEarlyHandshake();
  // The SDK aborts running calls when its input ends, which would cut a change off halfway.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const maxBufferSize = runtime.settings.get(MAX_INPUT_BYTES);
  const transport = new StdioServerTransport(input, process.stdout, { maxBufferSize });
  if (answeredId !== undefined) dropFirstReply(transport, answeredId);

  // Recording opens the store, which the reply to the handshake should not wait for.
  let recorded: Promise<void> | undefined;
  const onReady = (client: string | undefined) => {
    const details = { started_by: name, role, client: client?.slice(0, 100) };
    recorded ??= host.track(host.recordStart('stdio', details));
  };
  const connection = serve(({ era }) => createServer(host, { era, caller, onReady }), {
    transport,
    onerror(error: NodeJS.ErrnoException) {
      // A client that has closed its end has simply finished.
      if (error.code !== 'EPIPE') runtime.warn(`MCP: ${error.message}`);
    },
  });

  await new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
    process.stdin.once('end', resolve).once('close', resolve).once('error', resolve);
    stop.addEventListener('abort', () => resolve());
    if (stop.aborted || process.stdin.readableEnded) resolve();
  });
  process.stdin.unpipe(input);
  await host.drain();
  await connection.close();
}

/** The client already has this reply, from `answerHandshakeEarly`. */
function dropFirstReply(transport: Transport, id: RequestId): void {
  const send = transport.send.bind(transport);
  transport.send = (message) => {
    if ('method' in message || message.id !== id) return send(message);
    transport.send = send;
    return Promise.resolve();
  };
}
