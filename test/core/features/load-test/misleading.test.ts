// Servers on which wrk's own figures mislead.
// @module-tag stress
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect } from 'vitest';
import { Home, onCleanup } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { BRIEF, startTarget, wrkTest } from './support.ts';

/** A runtime runs one test at a time, so each run has its own. */
const wrk = (url, input = {}) => openCaller(new Home()).call('wrk', { ...BRIEF, url, ...input });
const failedGates = ({ gates }) => gates.filter(({ passed }) => !passed).map(({ gate }) => gate);
const slowly = (answer) => (_, response) => setTimeout(() => answer(response), 5);
const concurrent = wrkTest.concurrent;

/** Answers a connection's first request with `nextReply()`, and closes it. */
async function startClosingTarget(nextReply) {
  const server = createServer((socket) => {
    socket.on('error', () => {});
    socket.once('data', () => setTimeout(() => socket.end(nextReply()), 5));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onCleanup(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

concurrent.each([{ max_p99: '30s' }, { min_rps: 0.1 }])('%j fails on 500s', async (gate) => {
  const { url } = await startTarget(slowly((response) => response.writeHead(500).end()));
  const result = await wrk(url, gate);
  expect(result.passed).toBe(false);
  expect(failedGates(result)).toEqual(['max_error_rate']);
});

concurrent.each([{ max_p99: '30s' }, { max_error_rate: '1%', count_statuses: false }])(
  '%j fails on a server that hangs part-way',
  async (gate) => {
    const target = await startTarget((_, response) => target.requests.length < 9 && response.end());
    expect(failedGates(await wrk(target.url, { ...gate, duration: 3 }))).toEqual(['max_stall']);
  },
);

concurrent('a gate fails on a server that pauses past the timeout, and recovers', async () => {
  const target = await startTarget((_, response) => {
    setTimeout(() => response.end(), target.requests.length === 3 ? 1200 : 0);
  });
  const input = { min_rps: 0.1, max_error_rate: '100%', connections: 1, duration: 3, timeout: 1 };
  expect(failedGates(await wrk(target.url, input))).toEqual(['max_stall']);
});

concurrent.each([
  ['HTTP/1.0 200 OK\r\nServer: old\r\n\r\nok', true],
  ['HTTP/1.0 200 OK\r\nServer: old\r\n\r\nok', false],
  ['HTTP/1.0 200 OK\r\n\r\nok', true],
  ['HTTP/1.0 200 OK\r\ncontent-length: 2\r\n\r\nok', true],
  ['HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nok', true],
])('%j is no error (statuses counted: %s)', async (reply, count_statuses) => {
  const result = await wrk(await startClosingTarget(() => reply), { count_statuses });
  expect(result.requests).toBeGreaterThan(0);
  expect(result.error_rate).toBe(0);
});

concurrent('a connection dropped among replies that end by closing is an error', async () => {
  let turn = 0;
  const url = await startClosingTarget(() =>
    ++turn === 2 ? '' : 'HTTP/1.0 200 OK\r\nA: b\r\n\r\nok',
  );
  expect((await wrk(url)).errors.read).toBe(1);
});

concurrent.each([true, false])('Early Hints are refused (statuses counted: %s)', async (count) => {
  const target = await startTarget((_, response) => {
    response.writeEarlyHints({ link: '</a.css>; rel=preload' });
    setTimeout(() => response.end('ok'), 50);
  });
  await expect(wrk(target.url, { count_statuses: count })).rejects.toMatchObject({
    code: 'unsupported',
    message: expect.stringContaining('HTTP 103'),
  });
  expect(target.requests.length).toBeLessThanOrEqual(BRIEF.connections);
});
