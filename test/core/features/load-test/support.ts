// wrk is no Node program, so the loopback guard does not hold it: aim it only at these servers.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { test } from 'vitest';
import { onCleanup } from '../../../support/cli.ts';

export const haveWrk = !spawnSync('wrk', ['--version']).error;

/** Skipped without wrk, except under CI=true, where it runs and fails. */
export const wrkTest = test.skipIf(!haveWrk && process.env.CI !== 'true');

/** The lightest run there is, as flags and as arguments. */
export const BRIEFLY = '--duration 1s --connections 2 --timeout 30s --confirm';
export const BRIEF = { duration: 1, connections: 2, timeout: 30, confirm: true };

/** Records every request and connection. `answer(request, response)` replies; the default is a 200. */
export async function startTarget(answer?, create = createServer) {
  const target = { requests: [], connections: 0, open: 0 };
  const server = create(async (incoming, response) => {
    const { method, url, headers, rawHeaders } = incoming;
    const body = await buffer(incoming).catch(() => null);
    if (!body) return;
    const request = { method, url, headers, rawHeaders, body };
    target.requests.push(request);
    if (answer) answer(request, response);
    else response.end('ok');
  });
  server.on('connection', (socket) => {
    target.connections++;
    target.open++;
    socket.on('close', () => target.open--);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => new Promise((done) => server.close(done).closeAllConnections());
  onCleanup(close);
  const { port } = server.address();
  return Object.assign(target, { port, url: `http://127.0.0.1:${port}`, close });
}

/** The different values that `read` finds in the requests, in order. */
export const distinct = (requests, read) => [...new Set(requests.map(read))].sort();
export const lineOf = ({ method, url }) => `${method} ${url}`;
