import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { load } from 'js-yaml';
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { FORMATS, render } from '../../../src/cli/render/render.ts';

const pipe = { width: null, colour: false };
const terminal = (width, colour = false) => ({ width, colour });
const list = (data, rest = {}) => ({ count: data.length, data, ...rest });
const show = (result, view = {}, options = {}) =>
  render(result, view, { format: 'table', screen: pipe, ...options });
const printed = async (...args) => (await show(...args)).stdout;
const linesOf = async (...args) => (await printed(...args)).split('\n').slice(0, -1);

const ID = '7c9e6679-7425-40de-944b-e07fc1f90ae7';
const devices = list([
  { name: '東京 AP', macAddress: 'aa:bb:cc:00:11:22', clients: 120, labels: { a: '1', b: '2' } },
  { name: 'Café', macAddress: null, clients: 7, labels: {} },
]);

describe('tables', () => {
  test.each([pipe, terminal(80)])('are aligned and borderless on %j', async (screen) => {
    const count = { header: 'CLIENTS', value: (row) => row.clients, align: 'right' };
    const unused = { header: 'NOTE', value: () => null, optional: true };
    const columns = ['name', 'macAddress', count, unused, 'labels'];
    expect(await linesOf(devices, { columns }, { screen })).toEqual([
      'NAME     MAC ADDRESS        CLIENTS  LABELS',
      '東京 AP  aa:bb:cc:00:11:22      120  a=1, b=2',
      'Café     -                        7  -',
    ]);
  });

  test('drop optional columns, wrap prose and cut names before an id', async () => {
    const row = {
      id: ID,
      name: 'A very long name for a switch',
      why: 'The gateway has not answered since Tuesday',
    };
    const columns = [
      'id',
      'name',
      { header: 'MODEL', value: () => 'USW', optional: true },
      { header: 'WHY', value: (row) => row.why, wrap: true },
    ];
    expect(await linesOf(list([row]), { columns }, { screen: terminal(80) })).toEqual([
      `${'ID'.padEnd(36)}  NAME                  WHY`,
      `${ID}  A very long name fo…  The gateway has not`,
      `${' '.repeat(60)}answered since`,
      `${' '.repeat(60)}Tuesday`,
    ]);
    expect((await linesOf(list([row]), { columns }))[1]).toBe(
      `${ID}  ${row.name}  USW    ${row.why}`,
    );
  });

  test('fit any terminal, with the last column in line', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab é東😀\u001b'), maxLength: 90 });
    const rows = fc.array(fc.tuple(text, text, text), { minLength: 1, maxLength: 45, size: 'max' });
    const columns = [
      { header: 'A', value: (row) => row[0], tone: () => 'bad' },
      { header: 'B', value: (row) => row[1], wrap: true },
      { header: 'C', value: (row) => row[2], align: 'right' },
      { header: '|', value: () => '|' },
    ];
    const property = fc.asyncProperty(
      rows,
      fc.integer({ min: 30, max: 200 }),
      async (data, width) => {
        const lines = await linesOf(list(data), { columns }, { screen: terminal(width, true) });
        const ends = lines.filter((line) => line.includes('|')).map((line) => stringWidth(line));
        expect(ends).toEqual(Array(data.length + 1).fill(ends[0]));
        expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(width);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test('of thousands of rows give each one line', async () => {
    const data = Array.from({ length: 3000 }, (_, id) => ({ id, name: '東'.repeat(50) }));
    const lines = await linesOf(list(data), {}, { screen: terminal(40) });
    expect(lines).toHaveLength(3001);
    expect(lines.at(-1)).toBe(`${'東'.repeat(16)}…   2999`);
  });

  test('show only the start of an endless cell', async () => {
    const columns = [{ header: 'A', value: () => 'x'.repeat(1_000_000), wrap: true }];
    const lines = await linesOf(list([{}]), { columns }, { screen: terminal(80) });
    expect(lines.join('')).toBe(`A${'x'.repeat(1000)}…`);
  });

  test('are coloured only where the screen is', async () => {
    const view = { columns: [{ header: 'N', value: (row) => row.name, tone: () => 'bad' }] };
    expect(await printed(devices, view, { screen: terminal(80, true) })).toContain(
      '\u001b[31mCafé\u001b[39m',
    );
    expect(await printed(devices, view, { screen: terminal(80) })).not.toContain('\u001b');
  });

  test('merged across the fleet say where each row is from', async () => {
    const shown = async (place, columns) => {
      const data = [{ controller: 'c', console: 'a', name: 'n', ...place }];
      return (await linesOf(list(data, { errors: [] }), { columns })).join(' ').split(/ +/);
    };
    expect(await shown({ site: 's' }, ['name'])).toEqual(['SITE', 'NAME', 'c/a/s', 'n']);
    expect(await shown({}, ['name'])).toEqual(['CONSOLE', 'NAME', 'c/a', 'n']);
    expect((await shown({ site: 's' }, ['site'])).join(' ')).toBe('CONTROLLER CONSOLE SITE c a s');
  });
});

test('one object is shown as names and values', async () => {
  const device = {
    name: 'AP',
    up: true,
    ip: null,
    labels: { a: 'b' },
    uplink: { port: 1 },
    radios: [{ ghz: 5, on: false }],
  };
  expect(await linesOf(device)).toEqual([
    'name    AP',
    'up      yes',
    'ip      -',
    'labels  a=b',
    'uplink',
    '  port  1',
    'radios',
    '  - ghz  5',
    '    on   no',
  ]);
});

test('what is not data goes to the notes', async () => {
  const view = { empty: 'No devices.', summary: ({ count }) => `${count} in all` };
  expect(await show(list([]), view)).toEqual({ stdout: '', notes: ['No devices.', '0 in all'] });
  const page = { ...devices, totalCount: 300 };
  expect((await show(page, view)).notes).toEqual(['Showing 2 of 300.', '2 in all']);
  expect((await show(page, view, { format: 'csv' })).notes).toEqual(['Showing 2 of 300.']);
  expect((await show(page, view, { format: 'json' })).notes).toEqual([]);
});

test.each([
  ['table', 'CLIENTS\n120\n7\n'],
  ['csv', 'clients\n120\n7\n'],
  ['jsonl', '{"clients":120}\n{"clients":7}\n'],
  ['yaml', 'count: 2\ndata:\n  - clients: 120\n  - clients: 7\n'],
])('fields replace the view in %s', async (format, expected) => {
  const view = { text: async () => 'custom' };
  expect(await printed(devices, view)).toBe('custom\n');
  expect(await printed(devices, view, { format, fields: ['clients'] })).toBe(expected);
  await expect(show(devices, view, { format, fields: ['nope'] })).rejects.toThrow(
    'no field "nope"',
  );
});

test('CSV has every field, flattened, and marks itself as UTF-8 when that matters', async () => {
  const data = [
    { name: '=1+1', rssi: -60, wan: null, labels: { a: '1', b: '2' } },
    { name: 'two\nlines', wan: { up: false }, labels: {} },
  ];
  expect(await printed(list(data), {}, { format: 'csv' })).toBe(
    `name,rssi,labels,wan.up\n'=1+1,-60,"a=1;b=2",\n"two\nlines",,,false\n`,
  );
  expect(await printed({ name: 'Café' }, {}, { format: 'csv' })).toBe('\uFEFFname\nCafé\n');
});

describe('hostile text', () => {
  const unit = fc.constantFrom(
    ...'\u0000\u0007\u001b\u007f\u0085\u009b\u202e\u2066\u2028\r\n\t =+-@\'"\\,;:#a1',
  );
  const text = fc.string({ unit, minLength: 1 });
  const rows = fc.dictionary(text, fc.oneof(text, fc.array(text), fc.dictionary(text, text)), {
    minKeys: 1,
  });
  const check = (assertion) =>
    fc.assert(fc.asyncProperty(rows, assertion), { seed: 1, numRuns: 60 });

  test.each(FORMATS)('puts no control on a terminal as %s', (format) =>
    check(async (row) => {
      const view = { summary: () => Object.keys(row).join() };
      for (const result of [row, list([row])]) {
        const { stdout, notes } = await show(result, view, { format, screen: terminal(80) });
        expect([stdout, ...notes].join('').replaceAll('\n', '')).toMatch(/^[ -~…]*$/);
      }
    }),
  );

  test('keeps its value in JSON and YAML', () =>
    check(async (row) => {
      expect(JSON.parse(await printed(row, {}, { format: 'json' }))).toEqual(row);
      expect(load(await printed(row, {}, { format: 'yaml' }))).toEqual(row);
    }));

  test('is never a formula in CSV', () =>
    check(async (row) => {
      const cells = parse(await printed(list([{ id: 1, ...row }]), {}, { format: 'csv' })).flat();
      expect(cells.filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([]);
    }));
});

describe('a list that is printed in parts', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab é\n"#:-'), maxLength: 6 });
  const row = fc.oneof(text, fc.record({ name: text, tags: fc.array(text, { maxLength: 2 }) }));
  const rows = fc.array(row, { minLength: 199, maxLength: 202 });

  test('is one JSON or YAML document', () =>
    fc.assert(
      fc.asyncProperty(rows, fc.constantFrom({}, { errors: [] }), async (data, rest) => {
        const result = list(data, rest);
        const json = await printed(result, {}, { format: 'json' });
        expect(json).toBe(`${JSON.stringify(result, undefined, 2)}\n`);
        expect(load(await printed(result, {}, { format: 'yaml' }))).toEqual(result);
      }),
      { numRuns: 40, seed: 1 },
    ));

  test('takes its columns, widths and byte-order mark from every row', async () => {
    const data = [...Array(250).fill({ name: 'a', n: 1 }), { name: 'Café Nord', n: 2, late: 3 }];
    const lines = await linesOf(list(data), { columns: ['name', 'n'] });
    expect([lines.length, lines[1], lines.at(-1)]).toEqual([252, 'a          1', 'Café Nord  2']);
    const csv = await linesOf(list(data), {}, { format: 'csv' });
    expect([csv.length, csv[0], csv[250]]).toEqual([252, '\uFEFFname,n,late', 'a,1,']);
  });
});
