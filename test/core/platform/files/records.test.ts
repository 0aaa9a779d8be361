import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { csvParts } from '../../../../src/cli/render/csv.ts';
import { readRecords, rowErrors } from '../../../../src/core/platform/files/records.ts';
import { Settings } from '../../../../src/core/platform/settings/settings.ts';

const toCsv = (rows) => [...csvParts(rows)].join('');
const columns = { name: ['controller'], url: ['address'], api_key: [], labels: [] };
const read = (text, source = 'fleet.csv', options = {}) =>
  readRecords(text, { source, columns, required: ['name'], ...options }, new Settings({}));
const valuesOf = async (...args) => (await read(...args)).map(({ values }) => values);
const linesOf = async (...args) => (await read(...args)).map(({ line }) => line);
const refusal = (...args) =>
  read(...args).then(
    () => expect.unreachable('the file was accepted'),
    (error) => error,
  );

const cell = fc
  .string({ unit: fc.constantFrom(...'ab07é東 ,;\t"\n#:-='), minLength: 1, maxLength: 8 })
  .map((text) => text.trim())
  .filter(Boolean);
const tables = fc.array(
  fc.record(
    { name: cell, url: cell, api_key: cell.filter((text) => !/[é\n]/.test(text)) },
    { requiredKeys: ['name'], noNullPrototype: true },
  ),
  { minLength: 1, maxLength: 6 },
);
const SPELLINGS = {
  name: ['name', 'NAME', 'Controller'],
  url: ['url', 'URL', 'Address'],
  api_key: ['api_key', 'API Key', 'apiKey'],
};
const styles = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t'),
  newline: fc.constantFrom('\n', '\r\n', '\r'),
  order: fc.shuffledSubarray(Object.keys(SPELLINGS), { minLength: 3 }),
  spelling: fc.nat(2),
  title: fc.constantFrom('', 'Our fleet', '19" racks', 'Exported: today', '[Draft] fleet'),
  source: fc.constantFrom('fleet.csv', 'stdin'),
  ...Object.fromEntries(
    ['bom', 'sep', 'padded', 'quoteAll', 'blanks', 'trailing', 'decomposed', 'unended'].map(
      (quirk) => [quirk, fc.boolean()],
    ),
  ),
});

/** Saves rows as CSV in a style, and says on which line each one begins. */
function save(rows, style) {
  const { delimiter, order } = style;
  const write = (text = '') => {
    const quoted = style.quoteAll || /["\n]/.test(text) || text.includes(delimiter);
    const written = quoted ? `"${text.replaceAll('"', '""')}"` : text;
    return style.padded ? ` ${written}  ` : written;
  };
  const row = (cells) =>
    `${cells.map((text) => write(text)).join(delimiter)}${style.trailing ? delimiter.repeat(2) : ''}\n`;
  let text = style.sep ? `sep=${delimiter}\n` : '';
  if (style.title) text += `${style.title}\n\n`;
  text += row(order.map((name) => SPELLINGS[name][style.spelling]));
  const lines = rows.map((values) => {
    if (style.blanks) text += `\n${delimiter.repeat(2)}\n  \n`;
    const line = text.split('\n').length;
    text += row(order.map((name) => values[name]));
    return line;
  });
  if (style.unended) text = text.slice(0, -1);
  if (style.decomposed) text = text.normalize('NFD');
  return { text: (style.bom ? '\uFEFF' : '') + text.replaceAll('\n', style.newline), lines };
}

describe('any table reads back the same', () => {
  const options = { seed: 1, numRuns: 500 };

  test('as CSV in any style, with true line numbers', async () => {
    const property = fc.asyncProperty(tables, styles, async (rows, style) => {
      const { text, lines } = save(rows, style);
      const expected = rows.map((values, index) => ({ line: lines[index], values, extra: {} }));
      expect(await read(text, style.source)).toEqual(expected);
    });
    await fc.assert(property, options);
  });

  test('as JSON or YAML, bare or wrapped, with no extension to go by', async () => {
    const writers = fc.constantFrom(JSON.stringify, dump);
    const property = fc.asyncProperty(tables, writers, fc.boolean(), async (rows, write, wrap) => {
      const text = write(wrap ? { count: rows.length, data: rows, errors: [] } : rows);
      expect(await valuesOf(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'stdin')).toEqual(rows);
    });
    await fc.assert(property, options);
  });

  test('from our own CSV output, whose formula guard is undone', async () => {
    const name = fc.string({ unit: fc.constantFrom(...`'=+-@a;,"é`), minLength: 1 });
    const property = fc.asyncProperty(fc.array(name, { minLength: 1 }), async (names) => {
      const rows = names.map((name) => ({ name, url: 'x' }));
      expect(await valuesOf(toCsv(rows))).toEqual(rows);
    });
    await fc.assert(property, options);
  });
});

test.each([
  ['a.csv', 'name,api_key,url\n007,12345678901234567890123,\n'],
  ['a.yaml', '- name: 007\n  api_key: 12345678901234567890123\n  url:\n'],
  ['a.json', '[{"name": "007", "API Key": "12345678901234567890123", "url": null}]'],
])('%s keeps digits as text and leaves empty cells out', async (source, text) => {
  expect(await valuesOf(text, source)).toEqual([
    { name: '007', api_key: '12345678901234567890123' },
  ]);
});

test('YAML may share values through anchors and nest its labels', async () => {
  const text =
    'base: &base\n  api_key: k\nfleet:\n  - <<: *base\n    name: a\n    labels: {floor: 03}\n';
  expect(await read(text, 'a.yml')).toEqual([
    { line: 4, values: { name: 'a', api_key: 'k', labels: { floor: '03' } }, extra: {} },
  ]);
});

describe('a secret is taken as written', () => {
  const secrets = fc.string({
    unit: fc.constantFrom(...` \t\u00A0'"=-,#e\u03011.0`),
    minLength: 1,
  });
  test.each([
    ['a.csv', (key) => `name,api_key\n a , "${key.replaceAll('"', '""')}" \n`],
    ['a.json', (api_key) => JSON.stringify([{ name: ' a ', api_key }])],
    ['a.yaml', (api_key) => dump([{ name: ' a ', api_key }])],
  ])('in quotes in %s', async (source, write) => {
    const property = fc.asyncProperty(secrets, async (api_key) => {
      expect(await valuesOf(write(api_key), source)).toEqual([{ name: 'a', api_key }]);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test.each(['12.50', '1e3', '-0', '12.0', '12345678901234567890'])(
    'as the number %s',
    async (key) => {
      const files = {
        'a.csv': `name,api_key\na, ${key} \n`,
        'a.json': `[{"name": "a", "api_key": ${key}}]`,
        'a.yaml': `- name: a\n  api_key: ${key}\n`,
      };
      for (const [source, text] of Object.entries(files)) {
        expect(await valuesOf(text, source)).toEqual([{ name: 'a', api_key: key }]);
      }
    },
  );

  test('inside a URL', async () => {
    const url = 'http://user:cafe\u0301-pass@proxy:3128';
    expect(await valuesOf(`name,url\ne\u0301,${url}\n`)).toEqual([{ name: 'é', url }]);
  });
});

test('padding in JSON is dropped, except from a secret', async () => {
  const text = '[{"name": " a ", "api_key": " b "}]';
  expect(await valuesOf(text, 'a.json')).toEqual([{ name: 'a', api_key: ' b ' }]);
});

test('a YAML list that is too long is refused before it is parsed', async () => {
  const text = 'data:\n- name: a\n  labels:\n  - x\n- name: b\nerrors:\n- c\n';
  expect(await read(text, 'a.yaml', { maxRows: 2 })).toHaveLength(2);
  expect((await refusal(`${text}[`, 'a.yaml', { maxRows: 1 })).code).toBe('limit_exceeded');
});

test('JSON and YAML records know their lines', async () => {
  const json = '{"errors": [1,\n2],\n"data": [\n{"name": "a,[\\""},\n\n{"name":\n"b"}]}';
  expect(await linesOf(json, 'a.json')).toEqual([4, 6]);
  expect(await linesOf('# fleet\n- name: a\n  labels: [x, y]\n\n- name: b\n', 'a.yaml')).toEqual([
    2, 5,
  ]);
});

test('other columns are kept under their headers as written, when asked', async () => {
  const [record] = await read('name;Sales Region;__proto__\na;EU;x\n', 'a.csv', {
    extraColumns: 'keep',
  });
  expect(Object.entries(record.extra)).toEqual([
    ['Sales Region', 'EU'],
    ['__proto__', 'x'],
  ]);
});

test.each([
  [
    'a.csv',
    'Fleet\nname,api kye\na,hunter2\n',
    'line 2: unknown column "api kye"; did you mean api_key?',
  ],
  ['a.csv', 'name,URL,address\na,b,c\n', 'line 1: column url is given twice'],
  ['a.csv', 'url,api_key\na,hunter2\n', 'line 1: there is no name column'],
  ['a.csv', 'name,api_key\na,b\n,hunter2\n', 'line 3: name is missing'],
  ['a.csv', 'name,api_key\nAcme, Inc,hunter2\n', 'line 2: cell 3 has no header'],
  ['a.csv', 'name,api_key\na,b\n\nc,"hunter2\nd,e\n', 'line 4: a quote is not closed'],
  ['a.csv', 'name,api_key\na,"hunter2\nb,"c"\n', 'line 2: a quote is not closed'],
  ['a.csv', 'name,api_key\na,hunter2"x\n', 'line 2: a cell holds a quote'],
  ['a.csv', 'name,url\na,b\nname,url\n', 'line 3: the header is repeated'],
  ['a.csv', 'acme,https://a,hunter2\nname,url,api_key\n', 'line 1: this looks like a row'],
  ['a.csv', '```csv\nname\na\n```\n', 'line 4: this is a Markdown fence'],
  ['a.csv', 'acme,https://a,hunter2\n', 'has no header row'],
  ['a.csv', '\uFEFF\r\n', 'is empty'],
  ['a.json', '[\n{"name": "a"},\n"hunter2"]', 'line 3: expected named fields'],
  ['a.csv', 'name,api_key\r\na,"hunter2\r\nb"\r\n', 'line 2: api_key holds a line break'],
  ['a.yaml', '- {name: a, api_key: ab,hunter2}\n', 'a key with no value at line 1, column 25'],
  ['a.json', '[{"name": "a", "apiKey": "b", "api_key": "hunter2"}]', 'api_key is given twice'],
  ['a.json', '{"name": "a"}', 'holds no list'],
  ['a.yaml', 'one: []\ntwo: []\n', 'more than one list'],
  ['a.yaml', '- name: a\n- {name: b, api_key:hunter2}\n', 'line 2: unknown column "api_key:…"'],
])('%s %j is refused, without showing a secret', async (source, text, message) => {
  const error = await refusal(text, source);
  expect(error.code).toBe('invalid_input');
  expect(error.message).toContain(message);
  expect(JSON.stringify(error)).not.toContain('hunter2');
});

test.each([
  ['a.csv', toCsv],
  ['a.json', JSON.stringify],
  ['a.yaml', dump],
])('%s may hold as many rows as the limit, and no more', async (source, write) => {
  const text = write([{ name: 'a' }, { name: 'b' }, { name: 'c' }]);
  expect(await read(text, source, { maxRows: 3 })).toHaveLength(3);
  expect(await refusal(text, source, { maxRows: 2, maxRowsSetting: 'UNIFI_X' })).toMatchObject({
    code: 'limit_exceeded',
    message: `${source} has more rows than the limit of 2.`,
    hint: 'Split it, or raise UNIFI_X.',
  });
});

test('bad rows are listed in order, up to ten', () => {
  const problems = Array.from({ length: 12 }, (_, index) => ({ line: 13 - index, message: 'bad' }));
  const lines = rowErrors('a.csv', problems).message.split('\n');
  expect(lines.slice(0, 2)).toEqual([
    'a.csv has 12 problems, so nothing was changed:',
    '  line 2: bad',
  ]);
  expect(lines.slice(-2)).toEqual(['  line 11: bad', '  and 2 more']);
});
