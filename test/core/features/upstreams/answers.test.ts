// What passes between a caller and an upstream server: all of it, but for secrets.
import fc from 'fast-check';
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import {
  MessageReader,
  TOO_LARGE,
} from '../../../../src/core/features/upstreams/message-reader.ts';
import { secretTexts } from '../../../../src/core/features/upstreams/secrets.ts';
import { bytesOf, Pages } from '../../../../src/mcp/pages.ts';
import { splitAnswer } from '../../../../src/mcp/split-answer.ts';
import { ROOT } from '../../../support/cli.ts';
import { connectStdio } from '../../../support/mcp.ts';
import { CONFIRMED, withReplicas } from './support.ts';

let home, a, call, folder;
beforeAll(async () => {
  ({ home, a, call } = await withReplicas(['a']));
  folder = realpathSync(home.directory);
  const command = [process.execPath, join(ROOT, 'node_modules/.bin/mcp-server-filesystem'), folder];
  const env = { REGION: 'eu-west-1', SERVICE_TOKEN: 'given-to-the-server' };
  await call('add_upstream', { name: 'files', command, env, trust_hints: true }, CONFIRMED);
});

function saved(name, text) {
  writeFileSync(join(folder, name), text);
  return { path: join(folder, name) };
}

describe('a file', () => {
  it.each(['region=eu-west-1\r\n', '{"id":9007199254740993,"price":1.10,"x_axis":"time"}'])(
    'holding %j is read and saved back byte for byte',
    async (text) => {
      const { path } = saved('plain', text);
      const { content, structuredContent } = await call('files__read_text_file', { path });
      expect([content[0].text, structuredContent.content]).toEqual([text, text]);
      await call('files__write_file', { path, content: content[0].text }, CONFIRMED);
      expect(readFileSync(path, 'utf8')).toBe(text);
    },
  );

  it('loses only its secrets, and cannot be saved back without them', async () => {
    const text = '{"n": 1.10, "password": "hunter2", "note": "given-to-the-server"}';
    const { path } = saved('secret', text);
    const content = (await call('files__read_text_file', { path })).content[0].text;
    expect(content).toBe('{"n": 1.10, "password": "[redacted]", "note": "[redacted]"}');
    await expect(call('files__write_file', { path, content }, CONFIRMED)).rejects.toMatchObject({
      code: 'invalid_input',
    });
    expect(readFileSync(path, 'utf8')).toBe(text);
  });

  it('is paged over MCP', async () => {
    const text = Array.from({ length: 6000 }, (_, line) => `"line" ${line} é😀\n`).join('');
    const mcp = await connectStdio(home);
    const read = { tool: 'files__read_text_file', arguments: saved('long', text) };
    const pages = [await mcp.ok('call_read_tool', read)];
    while (pages.at(-1).next_cursor) {
      pages.push(await mcp.ok('call_read_tool', { ...read, cursor: pages.at(-1).next_cursor }));
    }
    expect(Math.max(...pages.map(bytesOf))).toBeLessThanOrEqual(24_000);
    expect(pages.flatMap(({ content }) => content.map((block) => block.text)).join('')).toBe(text);
  });

  it('of 5.5 MB, which its server sends twice over, fails that call alone', async () => {
    const huge = saved('huge', 'x'.repeat(5_500_000));
    const reads = [huge, huge, huge, saved('small', 'hi')].map((file) =>
      call('files__read_text_file', file).then(
        ({ content }) => content[0].text,
        ({ code }) => code,
      ),
    );
    expect(await Promise.all(reads)).toEqual([...Array(3).fill('limit_exceeded'), 'hi']);
    expect((await call('list_upstreams')).data).toMatchObject([{ failures: 0 }, { failures: 0 }]);
  });
});

it('says that a write with too large an answer may have applied, and keeps the server', async () => {
  await call('a__peek');
  const pids = a.pids();
  await expect(call('a__poke', { megabytes: 11 }, CONFIRMED)).rejects.toMatchObject({
    code: 'limit_exceeded',
    details: { may_have_applied: true },
  });
  await call('a__peek');
  expect(a.pids()).toEqual(pids);
});

it('does not list a tool that runs only as a task', async () => {
  const { data } = await call('list_tools', { server: 'a' });
  expect(data.map(({ name }) => name)).toContain('a__peek');
  expect(data.map(({ name }) => name)).not.toContain('a__research');
});

it('audits no password from a text argument, or from an error that quotes it', async () => {
  const answer = { isError: true, content: [{ type: 'text', text: 'Bad near planted-three' }] };
  await call('a__poke', { text: '{"password":"planted-one","user":"kept-name"}' }, CONFIRMED);
  await call('a__poke', { text: 'DB_PASSWORD=planted-two' }).catch(() => undefined);
  await call('a__poke', { text: 'set password planted-three', answer }, CONFIRMED).catch(() => {});
  const log = await call('search_audit_log');
  // The replica takes its answer as an argument, which no real tool does.
  const text = JSON.stringify(log, (key, value) => (key === 'answer' ? undefined : value));
  expect(text).toContain('kept-name');
  expect(text).toContain('Bad near [redacted]');
  expect(text).not.toContain('planted');
});

it("hides a server's credentials, and not its settings", () => {
  const settings = {
    AWS_REGION: 'us-central1',
    STAGE: 'eu-west-1',
    API_URL: 'https://api.example.com/v2',
    PROJECT_ID: '5f2b9c1e7a3d4b6c8e0f1a2b',
    TZ: 'Europe/London',
    TOKEN_FILE: './token.json',
    X_AXIS: 'time',
  };
  const credentials = { GITHUB_PAT: 'abc-123', PGPASSWORD: 'postgres', ACME: 'q7Zp2Lx9Vb4Nc8Rt1' };
  const launch = { transport: 'stdio', command: 'x', args: [], cwd: '/' };
  expect(new Set(secretTexts(launch, { ...settings, ...credentials }))).toEqual(
    new Set(Object.values(credentials)),
  );
});

it('pages any text or structured answer whole, within the limit', () => {
  const long = fc.tuple(fc.string({ unit: 'binary', minLength: 1 }), fc.nat(2000));
  const text = long.map(([unit, times]) => unit.repeat(times));
  const property = fc.property(fc.array(text, { minLength: 1 }), text, (texts, report) => {
    const content = texts.map((one) => ({ type: 'text', text: one }));
    const structuredContent = { report, version: 1 };
    const answer = splitAnswer({ server: 'a', content, structuredContent }, 4000);
    fc.pre(bytesOf(answer) > 4000);
    const pages = new Pages(answer);
    const all = [pages.page(4000)];
    while (all.at(-1).next) all.push(pages.page(4000, all.at(-1).next.offsets));
    expect(Math.max(...all.map(({ body }) => bytesOf(body)))).toBeLessThanOrEqual(4000);
    const blocks = all.flatMap(({ body }) => body.content);
    const joined = (from) =>
      blocks.flatMap((block) => (block.from === from ? block.text : [])).join('');
    expect(joined(undefined)).toBe(texts.join(''));
    expect(all[0].body.structuredContent ?? JSON.parse(joined('structuredContent'))).toEqual(
      structuredContent,
    );
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

it('finds the id of a skipped answer at either end, wherever its chunks are cut', () => {
  const result = `"result":{"id":9,"text":"${'x'.repeat(10_500_000)}"}`;
  const lines = [`{"jsonrpc": "2.0", "id": 1, ${result}}`, `{${result},"id":2,"jsonrpc":"2.0"}\r`];
  const output = Buffer.from(`${lines.join('\n')}\n{"jsonrpc":"2.0","id":3,"result":{}}\n`);
  const property = fc.property(fc.integer({ min: 1000, max: 70_000 }), (size) => {
    const reader = new MessageReader();
    const messages = [];
    for (let from = 0; from < output.length; from += size) {
      messages.push(...reader.read(output.subarray(from, from + size)));
    }
    const error = { data: TOO_LARGE };
    expect(messages).toMatchObject([
      { id: 1, error },
      { id: 2, error },
      { id: 3, result: {} },
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 5 });
});
