// Each kind of file that people give us, saved in each way that they save it, from its bytes on.
import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { readJson, readText } from '../../../../src/cli/local-files.ts';
import { readLoadTestFlags } from '../../../../src/commands/load-test/input.ts';
import { workloadOf } from '../../../../src/core/features/load-test/workload.ts';
import { readClientFile } from '../../../../src/core/features/upstreams/client-file.ts';
import { Settings } from '../../../../src/core/platform/settings/settings.ts';
import { Home } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { startAccount } from '../../products/cloud/support.ts';

const NAME = 'Café Müller';
const settings = new Settings({});
const scratch = new Home();

const inlined = async (path) => ({ content: await readText(path, settings), source: path });
const spaced = (key) => key.replaceAll('_', ' ').replace(/\b\w/g, (first) => first.toUpperCase());

function csv(rows, delimiter = ',', padding = '') {
  const written = (cell) => (cell.includes(delimiter) ? `"${cell}"` : cell);
  const line = (cells) => cells.map((cell) => padding + written(cell) + padding).join(delimiter);
  return `${rows.map(line).join('\n')}\n`;
}

const ANY_TEXT = {
  'as it is': (text) => text,
  'with a byte-order mark': (text) => `\uFEFF${text}`,
  'with Windows line ends': (text) => text.replaceAll('\n', '\r\n'),
  'with blank lines': (text) => `\n${text.replaceAll('\n', '\n\n')}\n  \n`,
  'with spaces at the ends of lines': (text) => text.replaceAll('\n', '  \n'),
};

const SHEETS = {
  ...Object.fromEntries(
    Object.entries(ANY_TEXT).map(([how, save]) => [how, (rows) => save(csv(rows))]),
  ),
  'with semicolons': (rows) => csv(rows, ';'),
  'with tabs': (rows) => csv(rows, '\t'),
  "with Excel's sep= line": (rows) => `sep=|\n${csv(rows, '|')}`,
  'with a title': (rows) => `Customers in Zürich,,\n,,\n${csv(rows)}`,
  'with rows of bare commas': (rows) => csv(rows).replaceAll('\n', '\n,,\n'),
  'with headers in capitals': ([head, ...body]) =>
    csv([head.map((key) => key.toUpperCase()), ...body]),
  'with spaces in headers': ([head, ...body]) => csv([head.map(spaced), ...body]),
  'with columns in another order': (rows) => csv(rows.map((cells) => cells.toReversed())),
  'with padded cells': (rows) => csv(rows, ',', '  '),
  'with cells padded by no-break spaces': (rows) =>
    csv(rows.map((cells) => cells.map((cell) => `${cell}\u00A0`))),
  'with accents as macOS saves them': (rows) => csv(rows).normalize('NFD'),
  'with all of these': ([head, ...body]) => {
    const rows = [head.map(spaced), [], ...body].map((cells) => cells.toReversed());
    return `\uFEFFsep=;\nCustomers\n\n${csv(rows, ';', ' ')}`.replaceAll('\n', '\r\n');
  },
};

const ENCODINGS = [
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['UTF-16', (text) => Buffer.from(text, 'utf16le').swap16()],
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
];

const asJson = (value) => JSON.stringify(value, null, '\t');

/** `rename` is applied to the keys of `value`, and to those of the items in its lists. */
function rekeyed(value, rename) {
  if (Array.isArray(value)) return value.map((item) => rekeyed(item, rename));
  const inner = (item) => (Array.isArray(item) ? rekeyed(item, rename) : item);
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, item]) => [rename(key), inner(item)])
      .reverse(),
  );
}

/** `[title, file name, text]` for each way to save `value` as JSON and as YAML. */
function documents(value, formats = { json: asJson, yaml: dump }, respell = rekeyed) {
  return Object.entries(formats).flatMap(([format, write]) =>
    [
      ...Object.entries(ANY_TEXT).map(([how, save]) => [how, save(write(value))]),
      ['with keys in capitals', write(respell(value, (key) => key.toUpperCase()))],
      ['with spaces in keys', write(respell(value, spaced))],
    ].map(([how, text]) => [`${format} ${how}`, `file.${format}`, text]),
  );
}

/** The same, for a table: as CSV too. */
function tables(rows) {
  const [head, ...body] = rows;
  const records = body.map((cells) => Object.fromEntries(head.map((key, at) => [key, cells[at]])));
  const sheets = Object.entries(SHEETS).map(([how, save]) => [
    `csv ${how}`,
    'file.csv',
    save(rows),
  ]);
  return [...sheets, ...documents(records)];
}

/** `read(path)` gives `expected` for every file, and names the encodings that it cannot read. */
function readsAlike(files, read, expected) {
  test.each(files)('%s', async (_, name, text) => {
    expect(await read(scratch.file(name, text))).toMatchObject(expected);
  });

  test.each(ENCODINGS)('in %s is refused, with the cause', async (encoding, encode) => {
    const [, name, text] = files[0];
    await expect(read(scratch.file(name, encode(text)))).rejects.toMatchObject({
      code: 'invalid_input',
      message: expect.stringMatching(`${name} is not UTF-8.*${encoding}`),
      hint: expect.stringContaining('Save it again as UTF-8'),
    });
  });
}

describe('controllers', () => {
  const rows = [
    ['name', 'url', 'api_key', 'labels'],
    [NAME, '127.0.0.1:9', '007-key', 'city=Zürich;tier=gold'],
    ['depot', '127.0.0.1:10', '12e345678', ''],
  ];
  readsAlike(
    tables(rows),
    async (path) => {
      const { call } = openCaller(new Home());
      await call('import_controllers', { ...(await inlined(path)), confirm: true });
      return (await call('list_controllers')).data;
    },
    [
      {
        name: 'cafe-muller',
        display_name: NAME,
        url: 'https://127.0.0.1:9',
        labels: { city: 'Zürich', tier: 'gold' },
      },
      { name: 'depot', url: 'https://127.0.0.1:10' },
    ],
  );

  test('the preview shows what a name becomes, and either name then works', async () => {
    const home = new Home();
    const stdin = SHEETS['with all of these'](rows);
    const { stdout } = await home.run('controller import - --dry-run', { stdin });
    expect(stdout).toMatch(/cafe-muller[^]*Café Müller/);
    await home.ok('controller import - --confirm', { stdin });
    for (const name of ['cafe-muller', NAME, NAME.normalize('NFD')]) {
      expect(JSON.stringify(await home.ok(['controller', 'use', name]))).toContain('cafe-muller');
    }
  });

  test('two names that become one are refused', async () => {
    const content = csv([...rows, ['Cafe Muller', '127.0.0.1:11', 'other-key', '']]);
    await expect(
      openCaller(scratch).call('import_controllers', { content, dry_run: true }),
    ).rejects.toThrow(/line 4.*cafe-muller is also on line 2/);
  });
});

describe('subscribers', () => {
  readsAlike(
    tables([
      ['subscriber_number', 'name', 'service_address'],
      ['0042', NAME, '1 Quay Road, Flat 2; rear'],
    ]),
    async (path) => {
      const { apply, writes } = await startAccount();
      await apply('import_carrier_subscribers', await inlined(path));
      return writes().map(({ body }) => body);
    },
    [{ subscriberNumber: '0042', name: NAME, serviceAddress: '1 Quay Road, Flat 2; rear' }],
  );
});

describe('a scenario', () => {
  async function requestsOf(flags) {
    const { routes } = await workloadOf(await readLoadTestFlags(flags, settings), '/', settings);
    return routes.flatMap(({ weight, variants }) =>
      variants.map(({ method, path, body }) => `${weight} ${method} ${path} ${body}`),
    );
  }

  readsAlike(
    documents({
      base_path: '/api',
      variables: { Id: '007' },
      requests: [{ weight: 2, method: 'PUT', path: '/shops/{{Id}}', body: { 'Shop Name': NAME } }],
    }),
    (scenario) => requestsOf({ scenario }),
    [`2 PUT /api/shops/007 {"Shop Name":"${NAME}"}`],
  );

  test('that spells one key in two ways is refused', async () => {
    const scenario = scratch.file('twice.yaml', 'requests: [{ path: /a, Path: /b }]');
    await expect(requestsOf({ scenario })).rejects.toThrow(/path.*is given twice/);
  });

  describe("'s table", () => {
    const scenario = scratch.file('shops.json', {
      requests: [{ path: '/{{shop_id}}', body: { name: '{{name}}' } }],
    });
    readsAlike(
      tables([
        ['shop_id', 'name', 'unused'],
        ['007', NAME, 'a'],
        ['1.10', 'Smith, J; Sons', 'b'],
      ]),
      (table) => requestsOf({ scenario, csv: table }),
      [`1 POST /007 {"name":"${NAME}"}`, '1 POST /1.10 {"name":"Smith, J; Sons"}'],
    );
  });
});

// Its keys and values may be the vendor's, where case and padding count, so they stay as written.
describe('a JSON argument', () => {
  const value = { name: NAME, 'Odd Key': ' padded ', id: '007' };
  readsAlike(
    Object.entries(ANY_TEXT).map(([how, save]) => [how, 'file.json', save(asJson(value))]),
    (path) => readJson(`@${path}`, '--input', settings),
    value,
  );

  test('is read from stdin too, and a key in another spelling is named', async () => {
    const calling = (text) => scratch.json('tools call search_tools --input -', { stdin: text });
    expect((await calling('\uFEFF{\r\n\t"query": "restart"\r\n}\r\n')).code).toBe(0);
    const { error } = (await calling('{"Query": "restart"}')).body;
    expect(`${error.message} ${error.hint}`).toMatch(/"Query".*query/);
  });

  test.each([
    ['a title', 'Input\n{"a": 1}', /line 1, column 1/],
    ['semicolons', '{"a": 1; "b": 2}', /line 1, column 8/],
    ['curly quotes', '{\n“a”: 1}', /line 2, column 1/],
  ])('with %s is refused, with the place', async (_, text, place) => {
    await expect(readJson(text, '--input', settings)).rejects.toThrow(place);
  });
});

describe('an mcpServers file', () => {
  const servers = {
    [NAME]: { command: 'node', args: ['till.js'], env: { Till_Key: 'clé' } },
    old: { command: 'node', disabled: true },
  };
  const respell = (_, rename) => ({
    [rename('mcp_servers')]: Object.fromEntries(
      Object.entries(servers).map(([name, entry]) => [
        name,
        Object.fromEntries(Object.entries(entry).map(([key, item]) => [rename(key), item])),
      ]),
    ),
  });
  const plain = asJson({ mcpServers: servers });
  readsAlike(
    [
      ...documents({ mcpServers: servers }, { json: asJson }, respell),
      ['with a title in a comment', 'file.json', `// My servers\n${plain}`],
      ['with a decomposed name', 'file.json', plain.replace(NAME, NAME.normalize('NFD'))],
    ],
    async (path) => readClientFile(await readText(path, settings), path, settings),
    {
      drafts: [
        {
          name: 'Cafe-Muller',
          launch: { command: 'node', args: ['till.js'] },
          secrets: { Till_Key: 'clé' },
        },
      ],
      disabled: ['old'],
      errors: [],
    },
  );
});

test.each([
  'controller import FILE --dry-run',
  'carrier subscriber import FILE --dry-run',
  'bench wrk http://127.0.0.1:9 --scenario FILE --dry-run',
  'tools call search_tools --input @FILE',
  'mcp upstream import FILE --dry-run',
])('`%s` goes through the one reader', async (line) => {
  const path = scratch.file('wide.txt', Buffer.from('\uFEFF{}', 'utf16le'));
  expect(await scratch.fails(line.replace('FILE', path))).toMatchObject({
    exit: 2,
    message: expect.stringContaining('UTF-16'),
  });
});
