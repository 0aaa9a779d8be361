import { createHash, createHmac } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { auditService } from '../../../../src/core/audit/log.ts';
import { Home } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { failure, issueTokens, runSql, storedLines, storedRecords } from '../../audit/support.ts';

const keyed = (key) => ({ env: { UNIFI_AUDIT_CHAIN_KEY: key } });
const linesOf = (text) => text.trimEnd().split('\n');

async function logged(env = {}) {
  const home = new Home(env);
  const caller = openCaller(home);
  await issueTokens(caller.call, 'a', 'b', 'c');
  return { home, ...caller };
}

/** Written from docs/audit.md alone. Returns the number of the first bad record, or null. */
function independentVerifier(file: Buffer, key?: string) {
  let previous = '0'.repeat(64);
  let unvouched = null;
  const lines = linesOf(file.toString('latin1')).map((line) => Buffer.from(line, 'latin1'));
  for (const [index, line] of lines.entries()) {
    const record = JSON.parse(line.toString());
    const digest = createHash('sha256').update(line.subarray(0, -75)).digest('hex');
    if (record.hash !== digest || record.seq !== index + 1 || record.prev_hash !== previous) {
      return index + 1;
    }
    const hmac = key && createHmac('sha256', key).update(line.subarray(0, -149)).digest('hex');
    const adopts = record.event_type === 'system' && record.operation === 'records_adopted';
    if (record.hmac !== hmac) unvouched = { first: unvouched?.first ?? record.seq, last: digest };
    else if (adopts && record.details.through === unvouched?.last) unvouched = null;
    previous = digest;
  }
  return unvouched?.first ?? null;
}

describe('audit verify', () => {
  it.each([
    ['edited', `update audit set record = replace(record, 'viewer', 'admin') where seq = 3`],
    ['edited', `update audit set record = '' where seq = 3`],
    ['sequence', 'delete from audit where seq = 3'],
    [
      'sequence',
      'update audit set record = (select record from audit where seq = 4) where seq = 3',
    ],
    ['index', 'update audit set time = time - 1 where seq = 3'],
    ['index', `update audit set call_id = 'x' where seq = 3`],
    ['index', `update audit set result = 'success' where seq = 3`],
    ['index', 'update audit set seq = seq + 100 where seq >= 3'],
  ])('reports %s after: %s', async (code, sql) => {
    const { home, outcome } = await logged();
    runSql(home, sql);
    const { result, exitCode } = await outcome('verify_audit_chain');
    expect([exitCode, result.ok]).toEqual([5, false]);
    expect(result.problems[0]).toMatchObject({ seq: 3, code });
  });

  it('sees a row slipped in before the first', async () => {
    const { home, call } = await logged();
    runSql(home, 'insert into audit select -5, time, call_id, result, record from audit limit 1');
    expect((await call('verify_audit_chain')).problems[0].seq).toBe(1);
  });

  it('catches a cut-off tail only against a head kept elsewhere', async () => {
    const { home, call } = await logged();
    const { head, ...verdict } = await home.ok('audit verify');
    expect(verdict).toMatchObject({ ok: true, records: 7, problems: [] });
    await issueTokens(call, 'd');
    expect((await call('verify_audit_chain', { head: head.toUpperCase() })).ok).toBe(true);

    runSql(home, 'delete from audit where seq > 4');
    expect((await call('verify_audit_chain')).ok).toBe(true);
    const { code, stdout } = await home.run(`audit verify --head ${head}`);
    expect([code, stdout]).toEqual([5, expect.stringContaining('cut short')]);
  });

  it('lets no MCP caller name a path', async () => {
    const { home } = await logged();
    const { call } = openCaller(home, { caller: { channel: 'http' } });
    expect((await failure(call('verify_audit_chain', { file: 'x' }))).code).toBe('invalid_input');
    expect((await failure(call('export_audit_log', { out: 'x' }))).code).toBe('invalid_input');
    expect((await failure(call('adopt_audit_records', { confirm: true }))).code).toBe('local_only');
  });
});

describe('the chain key', () => {
  it('leaves earlier records unvouched for until they are adopted', async () => {
    const { home } = await logged();
    const { call, warnings } = openCaller(home, keyed('first'));
    for (let round = 0; round < 2; round++) {
      const { problems } = await call('verify_audit_chain');
      expect(problems).toMatchObject([{ seq: 1, code: 'signature' }]);
    }
    expect(warnings).toEqual([expect.stringContaining('unifi audit adopt')]);

    const wrongHead = { head: 'f'.repeat(64), confirm: true };
    expect((await failure(call('adopt_audit_records', wrongHead))).code).toBe('conflict');
    const head = storedRecords(home)[5].hash;
    const adopted = await home.ok(`audit adopt --head ${head} --confirm`, keyed('first'));
    expect(adopted).toMatchObject({ adopted: 6, verification: { status: 'verified' } });
    expect(await call('verify_audit_chain')).toMatchObject({ ok: true, keyed: true, adopted: 6 });

    runSql(home, `update audit set record = replace(record, 'viewer', 'admin') where seq = 2`);
    expect((await call('verify_audit_chain')).problems[0].seq).toBe(2);
  });

  it.each([undefined, 'another'])('keeps out a process whose key is %s', async (key) => {
    const { home, call } = await logged(keyed('first').env);
    const before = storedLines(home);
    const stranger = openCaller(home, keyed(key));
    expect(await failure(issueTokens(stranger.call, 'd'))).toMatchObject({
      code: 'audit_unavailable',
      hint: expect.stringContaining('unifi audit adopt'),
    });
    expect((await stranger.outcome('verify_audit_chain')).exitCode).toBe(5);
    await stranger.call('adopt_audit_records', { dry_run: true });
    expect(storedLines(home)).toEqual(before);
    expect((await call('verify_audit_chain')).ok).toBe(true);

    // The way on from a lost key, which the old key's holder then notices.
    await stranger.call('adopt_audit_records', { confirm: true });
    await issueTokens(stranger.call, 'd');
    expect((await stranger.call('verify_audit_chain')).ok).toBe(true);
    expect((await call('verify_audit_chain')).ok).toBe(false);
  });
});

describe('audit export', () => {
  it('writes every record, for a machine with no store and for an independent verifier', async () => {
    const { home } = await logged();
    const { call, runtime } = openCaller(home, keyed('clé'));
    await call('adopt_audit_records', { confirm: true });
    const log = await runtime.use(auditService);
    const event = { eventType: 'system', operation: 'Zürich 東京', door: 'cli', result: 'success' };
    for (let n = 0; n < 1100; n++) await log.append({ ...event, callId: `call-${n}` });

    const { count, head, path } = await home.ok('audit export --out log.jsonl', keyed('clé'));
    const file = readFileSync(path);
    expect(linesOf(file.toString())).toEqual(storedLines(home).slice(0, -1));
    expect(independentVerifier(file, 'clé')).toBeNull();
    expect(independentVerifier(file, 'other')).toBe(1);
    const edited = file.toString().replace('call-0"', 'call-x"');
    expect(independentVerifier(Buffer.from(edited), 'clé')).toBe(10);

    const auditor = new Home(keyed('clé').env);
    const asSaved = auditor.file('crlf', `\ufeff${file.toString().replaceAll('\n', '\r\n')}\r\n`);
    const verdict = await auditor.ok(['audit', 'verify', '--file', asSaved, '--head', head]);
    expect(verdict).toMatchObject({ ok: true, records: count, head });
    const { code, body } = await auditor.json('audit verify --file -', { stdin: edited });
    expect([code, body.problems[0].seq]).toEqual([5, 10]);
    expect(existsSync(join(auditor.dataDirectory, 'unifi.db'))).toBe(false);
  });

  it('writes a window that verifies, and that cannot lose either end', async () => {
    const home = new Home();
    const { call: unkeyed } = openCaller(home);
    const moment = async () => (await sleep(3), new Date().toISOString());
    await issueTokens(unkeyed, 'a');
    const since = await moment();
    await issueTokens(unkeyed, 'b', 'c');
    const until = await moment();
    const { call } = openCaller(home, keyed('key'));
    await call('adopt_audit_records', { confirm: true });
    const verify = async (lines) =>
      (await home.json('audit verify --file -', { ...keyed('key'), stdin: lines.join('\n') })).body;

    const { count, content } = await call('export_audit_log', { since, until });
    const lines = linesOf(content);
    expect(count).toBe(4);
    expect(await verify(lines)).toMatchObject({ ok: true, records: 4, first_seq: 3, adopted: 4 });
    for (const at of [0, 1, 4]) expect((await verify(lines.toSpliced(at, 1))).ok).toBe(false);

    const none = await call('export_audit_log', { until: '2001-01-01' });
    expect(await verify(linesOf(none.content))).toMatchObject({ ok: true, records: 0 });
    const newest = await call('export_audit_log', { limit: 2 });
    expect(await verify(linesOf(newest.content))).toMatchObject({ ok: true, records: 2 });
  });

  it('does not pass an empty or missing file', async () => {
    const home = new Home();
    expect((await home.run('audit verify --file -')).code).toBe(5);
    expect(await home.fails('audit verify --file absent')).toMatchObject({ code: 'file_error' });
  });
});
