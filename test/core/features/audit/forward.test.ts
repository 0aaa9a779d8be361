import { readdirSync, readFileSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { auditService } from '../../../../src/core/audit/log.ts';
import { serveAuditForwarding } from '../../../../src/core/features/audit/forward/serve.ts';
import { signedCertificate } from '../../../../src/simulator/server/certificates.ts';
import { Home, startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { describeWithServers, startServers } from '../../../support/servers.ts';
import { failure, issueTokens, runSql, storedLines, storedRecords } from '../../audit/support.ts';
import {
  listen,
  rsyslogd,
  startHttpCollector,
  startRsyslog,
  startTlsSyslog,
} from './collectors.ts';

const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 50 });

function setUp(env = {}, home = new Home(env)) {
  const caller = openCaller(home);
  const { call, runtime } = caller;
  return {
    home,
    ...caller,
    add: (url, more = {}) =>
      call('add_audit_collector', { name: 'siem', url, confirm: true, ...more }),
    run: async () => (await call('forward_audit_log')).data[0],
    status: async () => (await call('list_audit_collectors')).data[0],
    async append(note, result = 'success') {
      const event = { callId: 'c', eventType: 'admin', operation: 'o', door: 'cli', result };
      await (await runtime.use(auditService)).append({ ...event, details: { note } });
    },
  };
}

describe('syslog', () => {
  it.skipIf(rsyslogd.skip)('reaches rsyslog byte for byte, so that its copy verifies', async () => {
    const { home, add, run, append } = setUp({ UNIFI_AUDIT_CHAIN_KEY: 'key' });
    const { url, messages } = await startRsyslog(home);
    await append('Café 東京 😀\n12 <13>1 - - forged - - -', 'denied');
    await add(url);
    expect(await run()).toEqual({ name: 'siem', sent: 3, error: null });
    await append('x'.repeat(60_000));
    expect((await run()).sent).toBe(1);
    expect((await run()).sent).toBe(0);

    await eventually(() => messages().map(([, record]) => record)).toEqual(storedLines(home));
    const [denied, attempt] = storedRecords(home);
    expect(messages()[0][0]).toBe(`1 audit.warning ${denied.timestamp} unifi audit`);
    expect(messages()[1][0]).toBe(`1 audit.info ${attempt.timestamp} unifi audit`);
    const stdin = messages()
      .map(([, record]) => record)
      .join('\n');
    expect(await home.ok('audit verify --file -', { stdin })).toMatchObject({ records: 4 });
  });

  it('sends over TLS only to a certificate that it trusts', async () => {
    const certificate = await signedCertificate();
    const { url, records } = await startTlsSyslog(certificate);
    const wary = setUp();
    await wary.add(url);
    expect((await wary.run()).error).toContain('not trusted');
    expect(records).toEqual([]);

    for (const trust of [{ ca: certificate.ca }, { fingerprint: certificate.fingerprint }]) {
      const { home, add, run } = setUp();
      await add(url, trust);
      expect(await run()).toMatchObject({ sent: 2, error: null });
      expect(records.splice(0)).toEqual(storedLines(home));
    }
  });

  it.each([
    ['hangs up at once', 'closed the connection', (socket) => socket.resume().end()],
    [
      'resets',
      'closed the connection',
      (socket) => socket.on('data', () => socket.resetAndDestroy()),
    ],
    ['never reads', 'no answer', () => {}],
  ])('keeps the records for a collector that %s', async (_, words, onConnection) => {
    const { add, run, status } = setUp({ UNIFI_REQUEST_TIMEOUT: '500ms' });
    await add(
      `tcp://127.0.0.1:${await listen(net.createServer({ allowHalfOpen: true }, onConnection))}`,
    );
    expect(await run()).toMatchObject({ sent: 0, error: expect.stringContaining(words) });
    expect(await status()).toMatchObject({ state: 'failing', forwarded_seq: 0, waiting: 2 });
  });
});

describe('HTTP', () => {
  it('sends Splunk its events, and keeps the token and the path out of the store', async () => {
    const { home, add, run, call, runtime } = setUp();
    const collector = await startHttpCollector();
    await add(`${collector.url}/services/collector/event?channel=hush-hush`, {
      token: 'hec-s3cret',
    });
    await run();
    expect(collector.requests).toMatchObject([
      {
        path: '/services/collector/event?channel=hush-hush',
        headers: { authorization: 'Splunk hec-s3cret' },
      },
    ]);
    expect(collector.lines.map((line) => JSON.parse(line))).toMatchObject(
      storedRecords(home).map((event) => ({ event, time: Date.parse(event.timestamp) / 1000 })),
    );
    const listed = JSON.stringify(await call('list_audit_collectors'));
    await runtime.close();
    const files = readdirSync(home.dataDirectory).map((name) =>
      readFileSync(join(home.dataDirectory, name)),
    );
    expect(listed + files.join()).not.toMatch(/hec-s3cret|hush-hush/);
  });

  it.each([
    [{ status: 403, body: 'bad token t0ken' }, 'answered 403 Forbidden.'],
    [{ status: 302, headers: { location: '/login' } }, 'answered 302 Found.'],
    [{ status: 200, body: '<html>Log in</html>' }, 'not that of an HTTP Event Collector.'],
  ])('does not count %j as delivered', async (answer, words) => {
    const { add, outcome, status } = setUp();
    const collector = await startHttpCollector();
    collector.answer = () => answer;
    await add(collector.url, { type: 'splunk', token: 't0ken' });
    expect((await outcome('forward_audit_log')).exitCode).toBe(1);
    expect(await status()).toMatchObject({ waiting: 2, error: expect.stringContaining(words) });
    expect(collector.requests).toMatchObject([{ path: '/services/collector' }]);
  });

  it('resumes after the last batch that arrived, and ignores an address edited in the store', async () => {
    const { home, add, run, append, status } = setUp();
    const collector = await startHttpCollector();
    for (let index = 0; index < 12; index++) await append('x'.repeat(100_000));
    await add(`${collector.url}/in`, { token: 't0ken' });
    runSql(home, `update audit_collectors set address = 'http://127.0.0.1:9', type = 'syslog'`);
    collector.answer = () => ({ status: collector.requests.length === 2 ? 500 : 200 });
    expect(await run()).toMatchObject({ sent: 5, error: expect.stringContaining('500') });
    expect(await run()).toMatchObject({ sent: 9, error: null });
    expect(collector.lines).toEqual(storedLines(home));
    expect(collector.requests[0].headers.authorization).toBe('Bearer t0ken');
    expect(await status()).toMatchObject({
      state: 'ok',
      waiting: 0,
      error: null,
      failing_since: null,
    });
  });
});

describe('adding a collector', () => {
  it.each([
    [{ url: 'http://logs.example.com/in' }, 'unencrypted'],
    [{ url: 'udp://127.0.0.1:514' }, 'UDP'],
    [{ url: 'logs.example.com:514' }, "not a collector's address"],
    [{ url: 'tls://' }, "not a collector's address"],
    [{ url: 'https://me:pw@logs.example.com' }, 'password'],
    [{ url: 'env:NO_SUCH' }, 'not set'],
    [{ url: 'tcp://127.0.0.1', token: 't0ken' }, 'no token'],
    [{ url: 'tcp://127.0.0.1', type: 'splunk' }, 'cannot have'],
    [{ url: 'tcp://127.0.0.1', fingerprint: 'ab' }, 'no certificate to check'],
    [{ url: 'tls://127.0.0.1', ca: 'text' }, 'holds no certificate'],
    [{ url: 'https://127.0.0.1/services/collector' }, 'HEC token'],
    [{ url: 'https://127.0.0.1', token: 'a\r\nx-evil: 1' }, 'no spaces'],
  ])('refuses %j', async (input, words) => {
    const error = await failure(shared.add(input.url, input));
    expect([error.code, error.message]).toEqual(['invalid_input', expect.stringContaining(words)]);
  });
  const shared = setUp();

  it('is for the local command line, like removing one, and can be undone', async () => {
    const { home, add, call, status } = setUp();
    await add('tcp://127.0.0.1:9');
    expect(storedLines(home)[0]).toContain('siem (syslog, at 127.0.0.1:9)');
    expect((await failure(add('tcp://127.0.0.1:9'))).code).toBe('conflict');
    const remote = openCaller(home, { caller: { channel: 'http' } });
    for (const tool of ['add_audit_collector', 'remove_audit_collector']) {
      expect((await failure(remote.call(tool, { name: 'siem' }))).code).toBe('local_only');
    }
    await call('undo', { confirm: true });
    expect(await status()).toBeUndefined();
  });
});

it('shows a failing or stalled collector in doctor, to a fleet admin only', async () => {
  const { home } = await startFleet({ consoles: [{ name: 'office' }] });
  const { add, run, call } = setUp({}, home);
  const check = async (ask = call) =>
    (await ask('diagnose_controller')).data.find((row) => row.check === 'audit_forwarding');
  await add('tcp://127.0.0.1:9');
  expect(await check()).toMatchObject({ status: 'ok' });
  runSql(home, 'update audit set time = 0; update audit_collectors set created_at = 0');
  expect(await check()).toMatchObject({
    status: 'warning',
    hint: expect.stringContaining('worker'),
  });
  await run();
  expect(await check()).toMatchObject({
    status: 'warning',
    detail: expect.stringContaining('refused'),
  });
  const { token } = await call('create_api_token', { name: 'desk', role: 'admin', confirm: true });
  expect(await check(openCaller(home, { env: { UNIFI_TOKEN: token } }).call)).toBeUndefined();
});

it('is done by the worker, which honours Retry-After and lets no collector delay another', async () => {
  const { home, add, call } = setUp();
  const [stuck, busy] = [await startHttpCollector(), await startHttpCollector()];
  stuck.answer = () => new Promise(() => {});
  busy.answer = () =>
    busy.requests.length > 1 ? { status: 200 } : { status: 429, headers: { 'retry-after': '2.2' } };
  await add(stuck.url, { name: 'a-stuck' });
  await add(busy.url, { name: 'busy' });
  const worker = home.start('worker');
  await worker.until('answered 429');
  await issueTokens(call, 'meanwhile');
  await worker.until('busy is receiving again');
  expect(busy.lines).toEqual(storedLines(home));
  expect(busy.requests[1].at - busy.requests[0].at).toBeGreaterThanOrEqual(2200);
  worker.child.kill('SIGTERM');
  await worker.until('Stopped');
});

describeWithServers('on PostgreSQL', () => {
  it('two workers and a command send each record once, and the log can then be archived', async () => {
    const { env } = await startServers();
    const [one, other] = [setUp(env), setUp(env)];
    const collector = await startHttpCollector();
    await one.add(collector.url);
    const stop = new AbortController();
    const logged = [];
    const log = (...line) => logged.push(line);
    const workers = [one, other].map(({ runtime }) =>
      serveAuditForwarding({ runtime, log }, stop.signal),
    );
    for (let round = 0; round < 5; round++) {
      await Promise.all([one.append('a'), other.append('b'), one.run(), other.run()]);
    }
    await one.run();
    stop.abort();
    await Promise.all(workers);
    const numbers = collector.lines.map((line) => JSON.parse(line).seq);
    expect(numbers).toEqual(Array.from({ length: 12 }, (_, index) => index + 1));
    expect(logged).toEqual([]);

    const path = join(one.home.directory, 'old.jsonl');
    await one.call('archive_audit_log', { before: '2999-01-01', path, confirm: true });
    const verdict = await other.call('verify_audit_chain', { archives: [path] });
    expect(verdict).toMatchObject({ ok: true, archived_through: 12 });
  });
});
