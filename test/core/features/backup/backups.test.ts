import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer, request as relay } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeEach, describe, expect, it } from 'vitest';
import { UNLIMITED } from '../../../../src/core/auth/principal.ts';
import { binary } from '../../../../src/simulator/server/messages.ts';
import { Home, onCleanup, PROGRAM } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { connectStdio } from '../../../support/mcp.ts';
import { codesIn, openFleet } from '../../fleet/support.ts';
import {
  everyWay,
  KEYED,
  QUICK,
  refusal,
  sharedFleet,
  WAYS,
} from '../../products/network/classic/support.ts';

const BYTES = 200_000;
const fleet = sharedFleet(everyWay({ backupBytes: BYTES }));

let dir;
beforeEach(() => {
  dir = join(fs.mkdtempSync(join(fleet.home.directory, 'run-')), 'our backups');
  for (const { name } of WAYS) fleet.sim.console(name).backupBytes = BYTES;
});

const backUp = (input = {}) => fleet.apply('fleet_backup', { dir, ...input });
const backUpOne = async (input = {}) =>
  (await backUp({ controllers: ['keyed'], ...input })).data[0];
const files = () => fs.readdirSync(dir).sort();
const read = (file) => fs.readFileSync(join(dir, file));
const manifest = () => JSON.parse(read('manifest.json')).backups;
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const modeOf = (path) => fs.statSync(path).mode & 0o777;
const isDownload = ({ path }) => path.includes('/dl/');

/** The folder holds these backups and their manifest, which is true of them, and nothing else. */
function expectJust(rows) {
  const names = rows.map(({ file }) => file).sort();
  expect(files()).toEqual([...names, 'manifest.json'].sort());
  const listed = manifest().map(({ file, bytes, sha256 }) => [file, bytes, sha256]);
  expect(listed.sort()).toEqual(names.map((file) => [file, read(file).length, sha256(read(file))]));
}

function serve(contentType, ...chunks) {
  fleet.sim.transform((_, request) =>
    isDownload(request) ? binary(contentType, chunks) : undefined,
  );
}

/** Sends the start of a download and holds the rest back. Resolves once that start is on the disk. */
function stall() {
  async function* endless() {
    yield randomBytes(100_000);
    await new Promise(() => {});
  }
  const undo = fleet.sim.transform((_, request) =>
    isDownload(request) ? binary('application/octet-stream', endless()) : undefined,
  );
  const begun = () => files().some((file) => file.endsWith('.part') && read(file).length > 0);
  return expect.poll(begun, { timeout: 60_000, interval: 20 }).toBe(true).then(undo);
}

describe('fleet backup', () => {
  it('saves what each console sent, over every kind of connection, to private files and a manifest', async () => {
    const sent = new Map(WAYS.map(({ name }) => [name, randomBytes(BYTES)]));
    fleet.sim.transform((_, request) =>
      isDownload(request)
        ? binary('application/octet-stream', [sent.get(request.console)])
        : undefined,
    );
    const { data, errors } = await fleet.home.ok(['fleet', 'backup', '--dir', dir, '--confirm']);
    expect([data.length, errors]).toEqual([4, []]);
    expectJust(data);
    for (const { controller, console, path, sha256: sum } of data) {
      expect([sum, modeOf(path)]).toEqual([sha256(sent.get(console ?? controller)), 0o600]);
    }
    expect([modeOf(dir), modeOf(join(dir, 'manifest.json'))]).toEqual([0o700, 0o600]);
    const audit = await fleet.call('search_audit_log', {
      operation: 'create_backup',
      result: 'success',
    });
    expect(audit.count).toBe(4);
  });

  it('touches neither the disk nor a controller until it is confirmed', async () => {
    expect((await fleet.preview('fleet_backup', { dir })).changes).toHaveLength(4);
    expect((await refusal(fleet.call('fleet_backup', { dir }))).code).toBe('confirmation_required');
    expect([fs.existsSync(dir), fleet.sim.requestsTo({ path: '/cmd/' })]).toEqual([false, []]);
  });

  it('asks at a terminal', async () => {
    const { answer, done } = fleet.home.terminal(['fleet', 'backup', '--dir', dir, '-c', 'keyed']);
    await answer(/Back up keyed[^]*Type/, 'keyed');
    expect([(await done).code, manifest().length]).toEqual([0, 1]);
  });

  it('asks for history where that is wanted', async () => {
    await backUpOne();
    await fleet.home.ok([
      'fleet',
      'backup',
      '--dir',
      dir,
      '-c',
      'keyed',
      '--history-days',
      '-1',
      '-y',
    ]);
    expect(fleet.commands('keyed').map(({ days }) => days)).toEqual([0, -1]);
  });

  it('waits longer for a backup to be made than for any other answer', async () => {
    const slow = (env) => {
      fleet.sim.failNext({ path: '/cmd/backup' }, { latencyMs: 2500 });
      const { call } = openCaller(fleet.home, { env: { UNIFI_REQUEST_TIMEOUT: '2', ...env } });
      return call('fleet_backup', { dir, controllers: ['keyed'], confirm: true });
    };
    expect((await slow({})).count).toBe(1);
    expect((await refusal(slow({ UNIFI_BACKUP_TIMEOUT: '0.1' }))).code).toBe('timeout');
  });

  it("unpacks the connector's unannounced gzip", async () => {
    const backup = randomBytes(BYTES);
    serve('application/octet-stream', gzipSync(backup));
    const { data } = await backUp({ controllers: ['cloud'] });
    expect(sha256(read(data[0].file))).toBe(sha256(backup));
  });

  it('keeps a backup that happens to begin like a page', async () => {
    serve('application/octet-stream', Buffer.from('<a>'), randomBytes(5000));
    expect((await backUpOne()).bytes).toBe(5003);
  });
});

const LOGIN_PAGE = `<!doctype html><title>Sign in</title>${'<p>UniFi</p>'.repeat(500)}`;
const answering = (type, body, status = 200) => ({
  reply: { status, headers: { 'content-type': type }, body },
});

describe('what is not a backup', () => {
  describe.each(WAYS)('through $way', ({ name, at }) => {
    it.each([
      ['an error page', answering('text/html', LOGIN_PAGE)],
      ['a cut-off download', { cutOff: true }],
    ])('%s is named and never kept, and costs no older backup', async (_, fault) => {
      const before = await backUp();
      fleet.sim.failNext({ target: name, path: '/dl/' }, fault);
      const { result, exitCode } = await fleet.outcome('fleet_backup', {
        dir,
        keep: 1,
        confirm: true,
      });
      expect([result.count, exitCode]).toEqual([3, 3]);
      expect(result.errors).toMatchObject([{ controller: at.controller }]);
      expectJust([
        ...result.data,
        before.data.find(({ controller }) => controller === at.controller),
      ]);
    });
  });

  const failing = (fault) => () => fleet.sim.failNext({ path: '/dl/' }, fault);
  it.each([
    ['a page sent as a file', failing(answering('application/octet-stream', LOGIN_PAGE))],
    [
      'a long stack trace',
      failing(answering('text/plain', 'java.io.IOException\n\tat x\n'.repeat(99))),
    ],
    ['an error inside a 200', failing(answering('application/json', { meta: { rc: 'error' } }))],
    ['a 404', failing({ status: 404 })],
    ['a 502', failing({ booting: true })],
    [
      'a redirect to the login page',
      failing({ reply: { status: 302, headers: { location: '/login' } } }),
    ],
    ['an empty file', () => serve('application/octet-stream')],
    ['16 bytes', () => serve('application/octet-stream', Buffer.alloc(16, 0x01))],
    ['1,008 bytes of ciphertext', () => serve('application/octet-stream', randomBytes(1008))],
    ['a run of zeros', () => serve('application/octet-stream', Buffer.alloc(BYTES))],
    ['a UTF-16 page', () => serve('application/octet-stream', Buffer.from(LOGIN_PAGE, 'utf16le'))],
    ['an image', () => serve('image/png', randomBytes(BYTES))],
    ['a compressed page', () => serve('application/octet-stream', gzipSync(LOGIN_PAGE))],
    [
      'half a gzip',
      () => serve('application/octet-stream', gzipSync(randomBytes(BYTES)).subarray(0, BYTES / 2)),
    ],
  ])('%s fails the run and leaves nothing', async (_, arrange) => {
    arrange();
    const error = await refusal(backUpOne());
    expect(error).toMatchObject({
      exitCode: 1,
      message: expect.stringMatching(/^No backup was saved. keyed/),
    });
    expect(error.code).not.toBe('internal');
    expect(files()).toEqual([]);
  });

  it('includes a download whose end cannot be told from a cut', async () => {
    const upstream = fleet.sim.plainUrl('cloud');
    const oldProxy = createServer((request, response) => {
      const { method, headers, url } = request;
      const onward = relay(upstream + url, { method, headers }, (reply) => {
        response.useChunkedEncodingByDefault = false;
        reply.pipe(
          response.writeHead(reply.statusCode, { 'content-type': reply.headers['content-type'] }),
        );
      });
      request.pipe(onward);
    });
    await once(oldProxy.listen(0, '127.0.0.1'), 'listening');
    onCleanup(() => oldProxy.close());
    const home = new Home({
      UNIFI_CLOUD_API_URL: `http://127.0.0.1:${oldProxy.address().port}`,
      UNIFI_API_KEY: fleet.sim.controller('cloud').api_key,
    });
    const error = await refusal(openCaller(home).call('fleet_backup', { dir, confirm: true }));
    expect([error.message, files()]).toEqual([expect.stringContaining('has no length'), []]);
  });

  it.each(['https://elsewhere.invalid/dl/a.unf', '/dl/../api/self', '/api/self', null])(
    'is not fetched from %s',
    async (url) => {
      fleet.sim.failNext(
        { path: '/cmd/backup' },
        answering('application/json', { meta: { rc: 'ok' }, data: [{ url }] }),
      );
      expect((await refusal(backUpOne())).code).toBe('bad_response');
      expect(fleet.sim.requests.at(-1).path).toMatch(/cmd\/backup$/);
    },
  );
});

describe('--keep', () => {
  it("prunes each console's oldest, and says so in the plan", async () => {
    const runs = [await backUp(), await backUp()];
    const { changes } = await fleet.preview('fleet_backup', {
      dir,
      keep: 2,
      controllers: ['keyed'],
    });
    expect(changes[0].summary).toBe('Back up keyed, then delete up to 1 of its older backups');
    const last = await backUp({ keep: 2 });
    expect(last.data.flatMap(({ pruned }) => pruned)).toEqual(runs[0].data.map(({ file }) => file));
    expectJust([...runs[1].data, ...last.data]);
  });

  it('prunes nothing while backups are under half an earlier size, however often it runs', async () => {
    const good = await backUpOne();
    fleet.sim.console('keyed').backupBytes = BYTES / 2 - 16;
    const small = [await backUpOne({ keep: 1 }), await backUpOne({ keep: 1 })];
    for (const row of small) {
      expect(row).toMatchObject({
        pruned: [],
        not_pruned_because: expect.stringContaining(good.file),
      });
    }
    expectJust([good, ...small]);

    fs.rmSync(good.path);
    expectJust([await backUpOne({ keep: 1 })]);
  });

  it('prunes after a backup that is somewhat smaller', async () => {
    await backUpOne();
    fleet.sim.console('keyed').backupBytes = BYTES / 2;
    expectJust([await backUpOne({ keep: 1 })]);
  });

  it('leaves the backups of a console that was not selected', async () => {
    const { data } = await backUp();
    const fresh = await backUpOne({ keep: 1 });
    expectJust([...data.filter(({ controller }) => controller !== 'keyed'), fresh]);
  });

  it('deletes no file that we did not write, or that has been replaced', async () => {
    const [edited, linked] = [await backUpOne(), await backUpOne()];
    fs.writeFileSync(edited.path, randomBytes(edited.bytes));
    fs.renameSync(linked.path, join(dir, 'moved.unf'));
    fs.symlinkSync('moved.unf', linked.path);
    for (const name of ['keyed-20200101T000000Z.unf', 'notes.01234567.part']) {
      fs.writeFileSync(join(dir, name), 'theirs');
    }
    const before = files();
    const { file, pruned } = await backUpOne({ keep: 1 });
    expect([pruned, files()]).toEqual([[], [...before, file].sort()]);
  });

  it('does not count a backup that is missing or damaged among those it keeps', async () => {
    const [good, missing, damaged] = [await backUpOne(), await backUpOne(), await backUpOne()];
    fs.rmSync(missing.path);
    fs.writeFileSync(damaged.path, Buffer.alloc(damaged.bytes));
    expect((await backUpOne({ keep: 2 })).pruned).toEqual([]);
    expect(files()).toContain(good.file);
  });

  it.each([
    ['is cut short', (text) => text.slice(0, 50)],
    ["is another program's", () => '{"name":"web app"}'],
    ['names a file outside the folder', (text) => text.replace('"file": "', '"file": "../')],
  ])('stops, and changes nothing, where the manifest %s', async (_, spoil) => {
    await backUpOne();
    const [before, spoiled] = [files(), spoil(String(read('manifest.json')))];
    fs.writeFileSync(join(dir, 'manifest.json'), spoiled);
    expect((await refusal(backUpOne({ keep: 1 }))).message).toMatch(/manifest.json is damaged/);
    expect([files(), String(read('manifest.json'))]).toEqual([before, spoiled]);
  });

  it('refuses to keep none', async () => {
    expect((await refusal(backUpOne({ keep: 0 }))).code).toBe('invalid_input');
  });
});

describe('the disk', () => {
  const line = (...more) => [
    'fleet',
    'backup',
    '--dir',
    dir,
    '--keep',
    '1',
    '--confirm',
    '--json',
    ...more,
  ];

  // A limit on the size of files fails a write part-way, as a full disk does, and needs no mount.
  it('fills up: the run fails, the older backup stays, and the rest are saved', async () => {
    const older = await backUpOne();
    fleet.sim.console('keyed').backupBytes = 40_000_000;
    const limited = [
      '-c',
      'ulimit -f 16384 && exec "$@"',
      'sh',
      process.execPath,
      PROGRAM,
      ...line(),
    ];
    const { code, stdout } = await fleet.home.spawn('sh', limited).done;
    const result = JSON.parse(stdout);
    expect([code, result.count, codesIn(result)]).toEqual([1, 3, { keyed: 'file_error' }]);
    expectJust([older, ...result.data]);
  });

  it('takes the backup but not the manifest: nothing is kept or pruned', async () => {
    const older = await backUpOne();
    fleet.sim.transform((_, request) => {
      if (!isDownload(request)) return;
      fs.rmSync(join(dir, 'manifest.json'));
      fs.mkdirSync(join(dir, 'manifest.json'));
    });
    expect((await refusal(backUpOne({ keep: 1 }))).code).toBe('file_error');
    expect(files()).toEqual([older.file, 'manifest.json']);
  });

  it('has a file where the folder should be: no controller is troubled', async () => {
    fs.writeFileSync(dir, 'a file');
    expect((await refusal(backUp())).code).toBe('file_error');
    expect(fleet.sim.requestsTo({ path: '/cmd/' })).toEqual([]);
  });

  it('is left as it was by Ctrl-C in mid-download', async () => {
    const older = await backUpOne();
    const begun = stall();
    const { child, done } = fleet.home.start(line('-c', 'keyed'));
    await begun;
    child.kill('SIGINT');
    expect((await done).code).toBe(130);
    expectJust([older]);
  });

  it('is tidied by the next run after a kill', async () => {
    const older = await backUpOne();
    const begun = stall();
    const { child, done } = fleet.home.start(line('-c', 'keyed'));
    await begun;
    child.kill('SIGKILL');
    await done;
    expect(files().filter((file) => file.endsWith('.unf'))).toEqual([older.file]);
    // Ages the dead run's lock, in place of waiting for it to expire.
    fs.utimesSync(join(dir, '.lock'), 0, 0);
    expectJust([older, await backUpOne()]);
  });

  it('is shared by two runs at once, and loses the record of neither', async () => {
    const runs = await Promise.all([backUp(), backUp()]);
    expectJust(runs.flatMap(({ data }) => data));
  });
});

describe("one console's backups", () => {
  it.each(WAYS)('are made on demand through $way', async ({ at }) => {
    const out = `${dir}.unf`;
    const where = ['-c', at.controller, ...(at.console_id ? ['--console', at.console_id] : [])];
    await fleet.home.ok(['backup', 'create', '--out', out, '--confirm', ...where]);
    expect([fs.statSync(out).size, modeOf(out)]).toEqual([BYTES, 0o600]);
  });

  it('are listed newest first, and one that is shorter than listed replaces no file', async () => {
    const { data } = await fleet.call('list_backups', { controller: 'hosted' });
    expect(data.map(({ time }) => time)).toEqual(
      data
        .map(({ time }) => time)
        .sort()
        .reverse(),
    );
    const download = ['backup', 'download', '-c', 'hosted', '--out', `${dir}.unf`];
    expect(await fleet.home.ok(download)).toMatchObject({
      filename: data[0].filename,
      bytes: BYTES,
    });

    serve('application/octet-stream', randomBytes(5000));
    expect((await fleet.home.fails(download)).message).toContain(`5000 bytes of the ${BYTES}`);
    expect(fs.statSync(`${dir}.unf`).size).toBe(BYTES);
  });

  it('may be none, and then the way to make one is named', async () => {
    const error = await refusal(fleet.call('download_backup', KEYED));
    expect(error).toMatchObject({
      code: 'not_found',
      hint: expect.stringContaining('backup create'),
    });
  });
});

it('gives no backup to an operator, or to anyone over MCP', async () => {
  const operator = openCaller(fleet.home, { env: { UNIFI_STDIO_ROLE: 'operator' } });
  const mcp = await connectStdio(fleet.home);
  for (const [tool, input] of [
    ['fleet_backup', { dir, confirm: true }],
    ['create_backup', { ...KEYED, confirm: true }],
    ['download_backup', { controller: 'hosted' }],
  ]) {
    expect((await refusal(operator.call(tool, input))).code).toBe('forbidden');
    expect((await mcp.fails(tool, input)).code).toBe('local_only');
  }
  expect(fleet.sim.requestsTo({ path: '/cmd/' })).toEqual([]);
});

it('does not save a console for a caller who has only some of its sites', async () => {
  const shared = {
    name: 'shared',
    kind: 'self-hosted',
    sites: [{ name: 'Ours' }, { name: 'Theirs' }],
  };
  const { home, call, sim } = await openFleet({
    consoles: [shared, { name: 'own', labels: { customer: 'us' } }],
  });
  await home.ok('site label Ours customer=us -c shared --confirm');
  const principal = {
    id: 'token:test',
    name: 'test',
    role: 'admin',
    scope: { ...UNLIMITED, labels: { customer: 'us' } },
  };
  const scoped = openCaller(home, { caller: { identify: async () => principal } });
  const result = await scoped.call('fleet_backup', { dir, confirm: true });
  expect([result.count, codesIn(result)]).toEqual([1, { shared: 'forbidden' }]);
  expect(sim.requestsTo({ target: 'shared', path: '/cmd/' })).toEqual([]);
  expect(
    (await call('fleet_backup', { dir, labels: { customer: 'us' }, confirm: true })).count,
  ).toBe(2);
});

it('takes each console once, skips recorders, names the absent and keeps odd names in the folder', async () => {
  const hosts = [
    'office',
    { name: 'odd', displayName: '../../Café: "1"' },
    { name: 'nvr', applications: ['protect'] },
  ];
  const { call } = await openFleet(
    {
      accounts: [{ name: 'cloud', consoles: hosts }],
      consoles: [
        { name: 'office' },
        { name: 'dead', dead: true },
        { name: 'shut', faults: { keyNotOnClassic: true } },
      ],
    },
    QUICK,
  );
  const result = await call('fleet_backup', { dir, confirm: true });
  expect(result.data.map(({ file }) => file.replace(/-\d{8}T.*/, ''))).toEqual([
    'cloud-caf-1',
    'office',
  ]);
  expect(codesIn(result)).toEqual({ dead: 'unreachable', shut: 'unsupported' });
  expectJust(result.data);

  expect(Object.keys(codesIn(await call('list_backups', { all_controllers: true })))).toEqual([
    'dead',
    'shut',
  ]);
  const error = await refusal(call('list_backups', { controller: 'cloud', console_id: 'nvr' }));
  expect(error.message).toContain('needs Network, which it does not run');
});
