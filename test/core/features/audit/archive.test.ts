import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { claimedHash, sealLine } from '../../../../src/core/audit/line.ts';
import { Home, ROOT } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import {
  failure,
  inStore,
  issueTokens,
  runSql,
  storedLines,
  storedRecords,
} from '../../audit/support.ts';
import { startHttpCollector } from './collectors.ts';

const KEYED = { UNIFI_AUDIT_CHAIN_KEY: 'a chain key' };
const EVERYTHING = '2999-01-01';

function open(home, env = {}) {
  const { call } = openCaller(home, { env });
  const pathOf = (name) => join(home.directory, name);
  return {
    home,
    call,
    pathOf,
    archive: (name, before = EVERYTHING) =>
      call('archive_audit_log', { before, path: pathOf(name), confirm: true }),
    verify: (names?, more = {}) =>
      call('verify_audit_chain', { archives: names?.map(pathOf), ...more }),
  };
}

/** A log of six records. */
async function logged(env = KEYED) {
  const log = open(new Home(env));
  await issueTokens(log.call, 'a', 'b', 'c');
  return log;
}

/** Appends as somebody who can write the database, and lacks the key. */
function forgeCheckpoint(home, last_seq) {
  const lines = storedLines(home);
  const record = {
    v: 1,
    seq: lines.length + 1,
    prev_hash: claimedHash(lines.at(-1)),
    timestamp: new Date(0).toISOString(),
    call_id: 'forged',
    event_type: 'system',
    operation: 'records_archived',
    result: 'success',
    details: { first_seq: 1, last_seq, last_hash: claimedHash(lines[last_seq - 1]) },
  };
  const row = [record.seq, 0, 'forged', 'success', sealLine(JSON.stringify(record), undefined)];
  inStore(home, (database) =>
    database.prepare('insert into audit values (?, ?, ?, ?, ?)').run(row),
  );
  runSql(home, `delete from audit where seq <= ${last_seq}`);
}

describe('audit archive', () => {
  it('moves the older records to a file, and each part verifies, alone and joined', async () => {
    const { home, archive, verify, pathOf } = await logged();
    const lines = storedLines(home);
    const before = storedRecords(home)[4].timestamp;
    const old = storedRecords(home).filter(({ timestamp }) => timestamp < before).length;
    const { plan_id } = await home.ok(`audit archive --before ${before} --out one.jsonl --dry-run`);
    expect(existsSync(pathOf('one.jsonl'))).toBe(false);
    expect(
      await home.ok(`audit archive --before ${before} --out one.jsonl --confirm --plan ${plan_id}`),
    ).toMatchObject({ archived: old, verification: { status: 'verified' } });
    expect(readFileSync(pathOf('one.jsonl'), 'utf8').split('\n').slice(1, -1)).toEqual(
      lines.slice(0, old),
    );
    expect(storedLines(home)[0]).toBe(lines[old]);

    const { last_seq } = await archive('two.jsonl');
    expect(await verify()).toMatchObject({
      ok: true,
      first_seq: last_seq + 1,
      archived_through: last_seq,
    });
    expect(await home.ok('audit verify --file two.jsonl')).toMatchObject({ first_seq: old + 1 });
    const joined = await home.ok(
      `audit verify --archive two.jsonl one.jsonl --head ${claimedHash(lines[0])}`,
    );
    expect(joined).toMatchObject({ first_seq: 1, records: storedRecords(home).at(-2).seq });
    expect((await verify(['two.jsonl'])).problems).toMatchObject([{ seq: 1, code: 'sequence' }]);
    expect((await verify(['one.jsonl'])).problems).toMatchObject([
      { seq: old + 1, code: 'sequence' },
    ]);
    expect(await archive('three.jsonl', '2001-01-01')).toMatchObject({ changed: false });
  });

  it('leaves a store whose exports verify, unless records were deleted too', async () => {
    const { home, archive } = await logged();
    await archive('old.jsonl');
    const exportsVerify = async (flags) => {
      const { stdout } = await home.run(`audit export --out - ${flags}`.trim());
      return (await home.json('audit verify --file -', { stdin: stdout })).body.ok;
    };
    expect([await exportsVerify(''), await exportsVerify('--since 1d')]).toEqual([true, true]);
    runSql(home, 'delete from audit where seq = 7');
    expect([await exportsVerify(''), await exportsVerify('--since 1d')]).toEqual([false, false]);
  });

  it('overwrites no file, and removes nothing if it cannot write one', async () => {
    const { home, archive, pathOf } = await logged();
    home.file('taken.jsonl', 'precious');
    expect((await failure(archive('taken.jsonl'))).code).toBe('conflict');
    expect(readFileSync(pathOf('taken.jsonl'), 'utf8')).toBe('precious');
    expect((await failure(archive('no/such/folder.jsonl'))).code).toBe('file_error');
    expect((await home.fails('audit archive --before 1s --out - --confirm')).exit).toBe(2);
    expect(storedRecords(home)[0].seq).toBe(1);
  });

  it('removes nothing if the file that it wrote does not verify', async () => {
    const { home, call, pathOf } = await logged();
    const beforeApply = async () => runSql(home, `update audit set record = '{}' where seq = 3`);
    const input = { before: EVERYTHING, path: pathOf('old.jsonl'), confirm: true };
    expect((await failure(call('archive_audit_log', input, { beforeApply }))).message).toContain(
      'did not verify',
    );
    expect([storedRecords(home)[0].seq, existsSync(input.path)]).toEqual([1, false]);
  });

  it('waits until every collector has the records', async () => {
    const { call, archive } = await logged();
    const collector = await startHttpCollector();
    await call('add_audit_collector', { name: 'siem', url: collector.url, confirm: true });
    expect((await failure(archive('old.jsonl'))).message).toContain(
      'siem has not received records 1 to 8',
    );
    await call('forward_audit_log');
    const { last_seq } = await archive('old.jsonl', EVERYTHING);
    expect(last_seq).toBe(collector.lines.length);
    await call('forward_audit_log');
    expect(collector.lines.join()).toContain('"operation":"records_archived"');
  });

  it.each([0, 3])('can be run again after dying with %i records pruned', async (pruned) => {
    const { home, archive, verify } = await logged();
    runSql(home, `create table kept as select * from audit where seq > ${pruned}`);
    await archive('first.jsonl');
    runSql(home, 'insert into audit select * from kept; drop table kept');
    expect(await verify()).toMatchObject({ ok: true, first_seq: pruned + 1 });
    expect(await verify(['first.jsonl'])).toMatchObject({ ok: true, records: 12 });
    await archive('second.jsonl');
    expect(await verify(['second.jsonl', 'first.jsonl'])).toMatchObject({ ok: true, first_seq: 1 });
  });

  it('carries on under a new key', async () => {
    const { home, archive } = await logged({});
    await archive('unsigned.jsonl');
    const signed = open(home, KEYED);
    await signed.call('adopt_audit_records', { confirm: true });
    await signed.archive('signed.jsonl');
    expect(await signed.verify()).toMatchObject({ ok: true });
    expect(await signed.verify(['unsigned.jsonl', 'signed.jsonl'])).toMatchObject({ ok: true });
  });

  it('keeps the log when a backup from before it is restored', async () => {
    const { call, archive, verify, pathOf } = await logged();
    const path = pathOf('store.db');
    await call(
      'backup_store',
      {},
      { onFile: async ({ body }) => (await writeFile(path, body), {}) },
    );
    await archive('old.jsonl');
    expect(await call('restore_store', { path, confirm: true })).toMatchObject({
      audit_log: 'kept',
    });
    expect(await verify(['old.jsonl'])).toMatchObject({ ok: true });
  });

  it('archives what 0.1.0 recorded', async () => {
    const folder = join(ROOT, 'test/fixtures/stores/0.1.0');
    const home = new Home(JSON.parse(readFileSync(join(folder, 'answers.json'), 'utf8')).settings);
    for (const file of ['unifi.db', 'credential.key'])
      cpSync(join(folder, file), join(home.dataDirectory, file));
    const { archive, verify } = open(home);
    const { length } = storedLines(home);
    expect(await archive('old.jsonl')).toMatchObject({ archived: length });
    expect(await verify(['old.jsonl'])).toMatchObject({ ok: true, keyed: true, first_seq: 1 });
  });
});

describe('a deletion does not pass for archiving', () => {
  it('with no checkpoint, and cannot be archived away', async () => {
    const { home, archive, verify } = await logged();
    runSql(home, 'delete from audit where seq <= 2');
    expect((await verify()).problems).toMatchObject([{ seq: 1, code: 'sequence' }]);
    expect((await failure(archive('old.jsonl'))).message).toContain('does not verify');
  });

  it('beyond a checkpoint', async () => {
    const { home, archive, verify } = await logged();
    await archive('old.jsonl');
    runSql(home, 'delete from audit where seq = 7');
    expect((await verify()).problems).toMatchObject([{ seq: 7, code: 'sequence' }]);
  });

  it('with a checkpoint forged without the key', async () => {
    const { home, verify } = await logged();
    forgeCheckpoint(home, 2);
    expect((await verify()).problems).toMatchObject([{ seq: 7, code: 'signature' }]);
  });

  it('in an unsigned log, against a head kept from before', async () => {
    const forged = await logged({});
    const { head } = await forged.verify();
    forgeCheckpoint(forged.home, 2);
    expect((await forged.verify(undefined, { head })).problems).toMatchObject([
      { seq: 1, code: 'archive' },
    ]);

    const honest = await logged({});
    await honest.archive('old.jsonl');
    expect(await honest.verify(undefined, { head: (await honest.verify()).head })).toMatchObject({
      ok: true,
    });
  });

  it("with an archive that is cut, edited or another log's", async () => {
    const [{ home, archive, verify, pathOf }, other] = [await logged(), await logged()];
    await Promise.all([archive('old.jsonl'), other.archive('old.jsonl')]);
    const text = readFileSync(pathOf('old.jsonl'), 'utf8');
    writeFileSync(pathOf('cut.jsonl'), text.replace(/.*\n$/, ''));
    writeFileSync(pathOf('edited.jsonl'), text.replace('viewer', 'admin'));
    cpSync(other.pathOf('old.jsonl'), pathOf('other.jsonl'));
    const codeWith = async (...names) => (await verify(names)).problems[0]?.code;
    expect(await codeWith('cut.jsonl')).toBe('sequence');
    expect(await codeWith('edited.jsonl')).toBe('edited');
    expect(await codeWith('other.jsonl')).toBe('link');
    expect(await codeWith('other.jsonl', 'old.jsonl')).toBe('link');
    const remote = openCaller(home, { caller: { channel: 'http' } });
    const asking = remote.call('verify_audit_chain', { archives: [pathOf('old.jsonl')] });
    expect((await failure(asking)).code).toBe('local_only');
  });
});
