import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { localPrincipal } from '../core/auth/identity.ts';
import { MAX_INPUT_BYTES } from '../core/platform/settings/limits.ts';
import type { Host } from './host.ts';
import { createServer, sessionSelection } from './server.ts';

/** Serves one client until either pipe closes or `stop` is aborted, and lets running calls finish. */
export async function serveStdio(host: Host, stop: AbortSignal): Promise<void> {
  const { runtime } = host;
  const identify = () => localPrincipal(runtime);
  const { name, role } = await identify();
  const server = createServer(host, {
    caller: { channel: 'stdio', identify, selection: sessionSelection() },
  });
  server.onerror = (error) => runtime.warn(`MCP: ${error.message}`);
  // Recording opens the store, which the reply to `initialize` should not wait for.
  server.oninitialized = () => {
    const client = server.getClientVersion()?.name.slice(0, 100);
    void host.track(host.recordStart('stdio', { started_by: name, role, client }));
  };

  const ended = new Promise<void>((resolve) => {
    server.onclose = resolve;
    process.stdin.once('end', resolve).once('close', resolve);
    process.stdout.once('error', () => resolve());
    stop.addEventListener('abort', () => resolve());
    if (stop.aborted) resolve();
  });
  const maxBufferSize = runtime.settings.get(MAX_INPUT_BYTES);
  await server.connect(new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize }));
  await ended;
  process.stdin.pause();
  await host.drain();
  await server.close();
}
