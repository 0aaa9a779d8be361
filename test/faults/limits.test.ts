// Each limit at its default, just under and well over, in a process with capped memory and time.
// @module-tag stress
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { ADMIN, generic, serveWebhooks } from '../core/features/events/support.ts';
import { Home, startFleet } from '../support/cli.ts';
import { connectStdio } from '../support/mcp.ts';
import { capped } from './confined.ts';

const MB = 2 ** 20;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** As many of `unit` as the size limit has room for. */
const filling = (unit) => unit.repeat((20 * MB - 200) / unit.length);

function expectRefusal({ code, body, stderr }, limit, setting?) {
  expect([code, body?.error?.code], stderr.slice(0, 500)).toEqual([2, 'limit_exceeded']);
  expect(body.error.message).toContain(limit);
  if (setting) expect(body.error.hint).toContain(setting);
}

const importing = (home, name, content) =>
  capped(home, ['controller', 'import', home.file(name, content), '--confirm']);

describe('controllers', () => {
  const sheet = (count, prefix = 'c') =>
    ['name,url,api_key', ...times(count, (n) => `${prefix}${n},127.0.0.1:9,key-${n}`)].join('\n');

  test('50,000 are registered, and then no more', async () => {
    const home = new Home();
    expect((await importing(home, 'a.csv', sheet(50_000))).body).toMatchObject({ added: 50_000 });
    expectRefusal(await importing(home, 'b.csv', sheet(1, 'd')), '50,000', 'UNIFI_MAX_CONTROLLERS');
  });

  test.each([
    ['many.csv', () => sheet(500_000)],
    ['many.json', () => `[${filling('{},')}{}]`],
    ['nested.json', () => `{"controllers": [${filling('[],')}[]]}`],
    ['many.yaml', () => filling('- name: a\n')],
  ])('%s is refused', async (name, content) => {
    expectRefusal(await importing(new Home(), name, content()), '50,000', 'UNIFI_MAX_CONTROLLERS');
  });
});

describe('an input file', () => {
  const padded = (bytes) => '[{"name":"a","url":"127.0.0.1:9","api_key":"key"}]'.padEnd(bytes);

  test('of 20 MB is read, and a larger one is refused, from a path or from stdin', async () => {
    const home = new Home();
    expect((await importing(home, 'a.json', padded(20 * MB))).body).toMatchObject({ added: 1 });
    expectRefusal(await importing(home, 'a.json', padded(20 * MB + 1)), '20 MB');
    for (const [path, stdin] of [['/dev/zero'], ['-', padded(60 * MB)]]) {
      const refused = await capped(home, ['controller', 'import', path, '--confirm'], { stdin });
      expectRefusal(refused, '20 MB', 'UNIFI_MAX_INPUT_MB');
    }
  });

  test.each([
    ['entries.yaml', () => `[${filling('a,')}a]`, '1,048,576'],
    ['documents.yaml', () => filling('...\na\n'), '1,048,576'],
    ['keys.yaml', () => `- ${times(200_000, (n) => `k${n}: 0`).join('\n  ')}`, '16,384'],
    ['keys.json', () => `[{${times(200_000, (n) => `"k${n}":0`).join()}}]`, '16,384'],
    ['header.csv', () => `name,url,${times(2_000_000, (n) => `k${n}`).join()}`, '16,384'],
    ['row.csv', () => `name,url\n${filling('a,')}`, '16,384'],
    ['padded.json', () => `[${filling(' ')}]`, '4,194,304 spaces'],
    ['deep.json', () => filling('['), '64 levels'],
    ['deep.yaml', () => '['.repeat(500_000), '64 levels'],
  ])('%s is within the size, but too much to hold', async (name, content, limit) => {
    expectRefusal(await importing(new Home(), name, content()), limit);
  });

  test.each([
    ['too many', () => times(200_000, (n) => `k${n}=v`).join(';'), 'at most 1000'],
    ['nearly all space', () => `a${' '.repeat(MB)}b`, 'name=value'],
  ])('labels that are %s are refused', async (_, labels, cause) => {
    const content = `name,url,api_key,labels\na,127.0.0.1:9,key,${labels()}`;
    const { code, body } = await importing(new Home(), 'a.csv', content);
    expect([code, body.error.message]).toEqual([2, expect.stringContaining(cause)]);
  });
});

const { sim, home } = await startFleet(
  {
    accounts: [{ name: 'cloud', consoles: [{ name: 'shop' }] }],
    consoles: [{ name: 'office', clients: 1000 }],
    logLimit: 0,
  },
  { UNIFI_MAX_RETRIES: '0', UNIFI_RATE_LIMIT_REQUESTS: '1000000' },
);

/** Runs a command while `answer` stands in for the replies to one path. */
function answering(path, answer, line, options?) {
  const restore = sim.transform((_, request) =>
    request.path.endsWith(path) ? { status: 200, ...answer(request) } : undefined,
  );
  return capped(home, line.split(' '), options).finally(restore);
}

describe('a JSON argument', () => {
  const nested = (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
  const previewing = (json) =>
    capped(
      home,
      [
        'connector',
        'network',
        'post',
        'shop',
        'integration/v1/x',
        '-c',
        'cloud',
        '--dry-run',
        '--body',
        '-',
      ],
      { stdin: json },
    );
  const calling = (json) =>
    capped(home, ['tools', 'call', 'search_tools', '--input', '-'], { stdin: json });

  test('may be nested 64 deep, counting the call that holds it', async () => {
    expect((await previewing(nested(63))).body).toMatchObject({ dry_run: true });
    for (const depth of [65, 1_000_000]) {
      expectRefusal(await previewing(nested(depth)), '64 levels', 'UNIFI_MAX_INPUT_DEPTH');
    }
  });

  test('may be 20 MB', async () => {
    expect((await calling('{"query":"restart"}'.padEnd(20 * MB))).code).toBe(0);
    expectRefusal(await calling('{"query":"restart"}'.padEnd(60 * MB)), '20 MB');
  });
});

describe('an API reply', () => {
  const hosts = (answer) =>
    answering('/v1/hosts', () => answer, 'site-manager host list -c cloud', { megabytes: 600 });
  const ofSize = (bytes) => Buffer.from('{"data":[{"id":"only"}]}'.padEnd(bytes));
  const spaces = Buffer.alloc(MB, ' ');

  test('of 128 MB is read, plain or compressed', async () => {
    const reply = ofSize(128 * MB);
    for (const bytes of [reply, gzipSync(reply, { level: 1 })]) {
      expect((await hosts({ stream: [bytes] })).body).toMatchObject({ count: 1 });
    }
  });

  test('of gigabytes is refused, plain or compressed', async () => {
    for (const chunk of [spaces, gzipSync(spaces)]) {
      const refused = await hosts({ stream: times(4096, () => chunk) });
      expectRefusal(refused, '128 MB', 'UNIFI_MAX_REPLY_MB');
    }
  });
});

// Ten thousand round trips, one after another, take minutes on a busy machine.
describe('a listing', { timeout: 600_000 }, () => {
  const pagesUpTo = (last) => (request) => {
    const page = Number(request.query.nextToken ?? 1);
    return { body: { data: [{ id: `h${page}` }], nextToken: page < last ? `${page + 1}` : '' } };
  };
  const hosts = (answer) => answering('/v1/hosts', answer, 'site-manager host list -c cloud');

  test('of 10,000 pages is whole', async () => {
    expect((await hosts(pagesUpTo(10_000))).body).toMatchObject({ count: 10_000 });
  });

  test('without end is refused', async () => {
    expectRefusal(await hosts(pagesUpTo(Infinity)), '10,000 pages', 'UNIFI_MAX_PAGES');
  });

  test('that promises too many rows is refused after its first page', async () => {
    let asked = 0;
    const first = () => (asked++, { body: { offset: 0, totalCount: 1e15, data: [{ id: 'a' }] } });
    expectRefusal(await answering('/clients', first, 'client list -c office'), '10,000 pages');
    expect(asked).toBe(1);
  });

  test('whose cursor repeats is an error', async () => {
    const { code, body } = await hosts(() => ({ body: { data: [{ id: 'a' }], nextToken: 'x' } }));
    expect([code, body.error.message]).toEqual([1, expect.stringContaining('repeats')]);
  });
});

describe('over MCP', () => {
  const heap = { NODE_OPTIONS: `${home.env.NODE_OPTIONS} --max-old-space-size=300` };

  test('an HTTP or webhook request may be 4 MB, and the server outlives a larger one', async () => {
    const server = await serveWebhooks(home, { ...heap, MCP_STATELESS_HTTP: 'true' });
    const ping = (bytes) =>
      fetch(server.url, {
        method: 'POST',
        headers: {
          authorization: `Bearer ${ADMIN}`,
          accept: 'application/json, text/event-stream',
          'content-type': 'application/json',
        },
        body: '{"jsonrpc":"2.0","id":1,"method":"ping"}'.padEnd(bytes),
      });
    const event = (bytes) => server.post(JSON.stringify(generic()).padEnd(bytes));

    const refused = await ping(40 * MB);
    expect([refused.status, await refused.text()]).toEqual([
      413,
      expect.stringMatching(/4194304 bytes/),
    ]);
    expect(JSON.stringify(await event(40 * MB))).toMatch(/413.*4194304 bytes/);
    expect((await ping(4 * MB)).status).toBe(200);
    expect(await event(4 * MB)).toMatchObject({ status: 'success', stored: 1 });
  });

  test('a result is cut at a row before 24 KB, and its parts make the whole', async () => {
    const { call } = await connectStdio(home, { env: heap });
    const ids = [];
    const sizes = [];
    let cursor;
    do {
      const { content } = await call('list_clients', { controller: 'office', cursor });
      const part = JSON.parse(content[0].text);
      sizes.push(Buffer.byteLength(content[0].text));
      ids.push(...part.data.map(({ id }) => id));
      cursor = part.next_cursor;
      expect(part.truncated === true).toBe(cursor !== undefined);
    } while (cursor);
    expect(ids).toEqual((await home.ok('client list -c office')).data.map(({ id }) => id));
    expect(Math.max(...sizes)).toBeLessThanOrEqual(24 * 1024);
    expect(sizes[0]).toBeGreaterThan(22 * 1024);
  });
});
