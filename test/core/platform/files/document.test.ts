import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDocument, parseJson } from '../../../../src/core/platform/files/document.ts';
import { checkDepth } from '../../../../src/core/platform/files/limits.ts';
import { decodeText } from '../../../../src/core/platform/files/text.ts';
import { Settings } from '../../../../src/core/platform/settings/settings.ts';

const settings = new Settings({});
const refusal = (text, source, using = settings) =>
  parseDocument(text, source, using).then(
    () => expect.unreachable('the document was accepted'),
    (error) => error,
  );
const nested = (depth) => `${'['.repeat(depth)}1${']'.repeat(depth)}`;

test('UTF-8 is read, and other encodings are named', () => {
  expect(decodeText(Buffer.from('\uFEFFCafé'), 'a.csv')).toBe('Café');
  expect(() => decodeText(Buffer.from('Café,x', 'latin1'), 'a.csv')).toThrow(/a.csv.*Windows-1252/);
  expect(() => decodeText(Buffer.from('name', 'utf16le'), 'a.csv')).toThrow(/a.csv.*UTF-16/);
});

test('any JSON reads as JSON.parse reads it, with a byte-order mark and Windows line ends', () => {
  const property = fc.property(fc.jsonValue({ maxDepth: 5 }), (value) => {
    const text = JSON.stringify(value, null, '\t');
    const saved = `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    expect(parseJson(saved, '--input', settings)).toEqual(JSON.parse(text));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('JSON is refused exactly where JSON.parse refuses it', () => {
  const pieces = [
    ...'{}[],:"\\ \t\n-+.01e/*',
    '"a"',
    '"__proto__"',
    'true',
    'nul',
    '\\u00',
    '\u00A0',
  ];
  const texts = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 6 });
  const outcome = (parse) => {
    try {
      return JSON.stringify(parse());
    } catch {
      return 'refused';
    }
  };
  const property = fc.property(texts, (text) => {
    const ours = outcome(() => parseJson(`{"__proto__": [${text}]}`, 'a.json', settings));
    expect(ours).toBe(outcome(() => JSON.parse(`{"__proto__": [${text}]}`)));
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test('YAML gives numbers only for what is plainly a number', async () => {
  const text = 'a: 5\nb: -1.5\nc: 007\nd: 12e345\ne: 12345678901234567890\nf: true\ng: no\nh: ~';
  expect(await parseDocument(text, 'stdin', settings)).toEqual({
    a: 5,
    b: -1.5,
    c: '007',
    d: '12e345',
    e: '12345678901234567890',
    f: true,
    g: 'no',
    h: null,
  });
});

test.each([
  ['a.json', '{\r\n  "key": hunter2\r\n}', 'line 2, column 10. Expected a value'],
  ['a.json', '["hunter2",\n]', 'line 2, column 1. Expected a value'],
  ['a.json', '{"key": "hunter2",\n}', 'line 2, column 1'],
  ['a.json', '{"key": "hunter2', 'line 1, column 17. It ends too soon'],
  ['a.json', 'hunter2 at position 3', 'line 1, column 1'],
  ['a.json', '{"key": "hunter2",\n "key": 1}', 'repeats a key at line 2, column 2'],
  ['stdin', '{"key": hunter2}', 'not valid JSON'],
  ['a.yaml', 'a: 1\nkey: *hunter2\n', 'line 2, column'],
  ['a.yaml', 'a: 1\nkey: !hunter2\n', 'line 2, column'],
  ['a.yaml', 'a: 1\nkey: !hunter2!x\n', 'line 2, column'],
  ['a.yaml', 'key: hunter2\nkey: b\n', 'line 2, column 1: duplicated mapping key'],
  ['a.yaml', 'key: hunter2\n---\nkey: b\n', 'more than one YAML document'],
])('%s %j is refused without being quoted', async (source, text, message) => {
  const error = await refusal(text, source);
  expect(error.code).toBe('invalid_input');
  expect(error.message).toContain(message);
  expect(JSON.stringify(error)).not.toContain('hunter2');
  expect(error.cause).toBeUndefined();
});

test.each(['a.json', 'a.yaml'])('%s may nest 64 deep, and no deeper', async (source) => {
  expect(JSON.stringify(await parseDocument(nested(64), source, settings))).toBe(nested(64));
  for (const depth of [65, 1_000_000]) {
    expect(await refusal(nested(depth), source)).toMatchObject({
      code: 'limit_exceeded',
      hint: expect.stringContaining('UNIFI_MAX_INPUT_DEPTH'),
    });
  }
});

test('a value that contains itself is too deep', () => {
  const loop = [];
  loop.push(loop, loop);
  expect(() => checkDepth(loop, 'input', settings)).toThrow('limit of 64 levels');
});

test('the size limit counts bytes', async () => {
  const small = new Settings({ UNIFI_MAX_INPUT_MB: '1' });
  const quoted = (length) => `"${'é'.repeat(length)}"`;
  expect(parseJson(quoted(2 ** 19 - 1), 'a.json', small)).toHaveLength(2 ** 19 - 1);
  expect(await refusal(quoted(2 ** 19), 'a.json', small)).toMatchObject({
    code: 'limit_exceeded',
    message: 'a.json is larger than the limit of 1 MB.',
    hint: expect.stringContaining('UNIFI_MAX_INPUT_MB'),
  });
});

test('aliases may not stand for more than the size limit', async () => {
  const levels = Array.from(
    { length: 20 },
    (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`,
  );
  const error = await refusal(['a0: &a0 x', ...levels].join('\n'), 'a.yaml');
  expect(error).toMatchObject({
    code: 'limit_exceeded',
    message: expect.stringContaining('aliases'),
  });
});
