import { describe, expect, test } from 'vitest';
import { startAccount } from './support.ts';

const IMPORT = 'import_carrier_subscribers';
const SHEET = `Number,Name,Plan,Host
00101,Juniper Hotel,,
00102,Kettle,Fibre 100,
007,Mill House,Fibre 500,Larkfield Vets
`;

const numbers = (subscribers) =>
  subscribers
    .slice(6)
    .map((one) => one.subscriberNumber)
    .sort();
const sequence = (count) => Array.from({ length: count }, (_, at) => String(at).padStart(4, '0'));
const sheetOf = (rows) => ['number', ...rows].join('\n');

test('previews, applies, and changes nothing the second time', async () => {
  const { home, sim, subscribers, writes } = await startAccount();
  const line = `carrier subscriber import ${home.file('subscribers.csv', SHEET)}`;
  const { stdout } = await home.run(`${line} --dry-run`);
  expect(stdout).toContain('plan: Fibre 500 → Fibre 100');
  expect(stdout).toContain('1 to create, 1 to update, 1 left alone.');
  expect(writes()).toEqual([]);

  expect(await home.ok(`${line} --confirm`)).toMatchObject({
    created: 1,
    updated: 1,
    unchanged: 1,
    verification: { status: 'verified' },
  });
  expect(subscribers[6]).toMatchObject({
    subscriberNumber: '007',
    hostId: sim.console('vets').hostId,
  });
  expect(subscribers[1]).toMatchObject({ name: 'Kettle', email: 'accounts@copper.example' });

  const sent = writes().length;
  expect(await home.ok(`${line} --confirm`)).toMatchObject({ changed: false, unchanged: 3 });
  expect(writes()).toHaveLength(sent);
});

test('shows its progress on a terminal', async () => {
  const { home, sim } = await startAccount();
  sim.failNext({ method: 'POST' }, { hang: true });
  const terminal = home.terminal(
    `carrier subscriber import ${home.file('s.csv', sheetOf(sequence(9)))} --confirm`,
  );
  await terminal.until(/8\/9/);
  expect(terminal.output.stdout).toContain('Importing subscribers');
  terminal.child.stdin.write('\x03');
  await terminal.done;
});

describe('creates nobody twice', () => {
  test(
    'after a kill, when a request had taken effect unanswered',
    { tags: ['stress'] },
    async () => {
      const { home, sim, subscribers } = await startAccount();
      const wanted = sequence(40);
      const line = `carrier subscriber import ${home.file('s.csv', sheetOf(wanted))} --confirm`;
      const first = home.start(line);
      const stop = sim.transform(
        () => void (subscribers.length >= 16 && first.child.kill('SIGKILL')),
      );
      expect((await first.done).signal).toBe('SIGKILL');
      stop();
      expect(subscribers.length).toBeLessThan(46);
      await home.ok(line);
      expect(numbers(subscribers)).toEqual(wanted);
    },
  );

  test('when two run at once', async () => {
    const { apply, subscribers } = await startAccount();
    const input = { content: sheetOf(sequence(30)), source: 's.csv' };
    const [one, other] = await Promise.all([apply(IMPORT, input), apply(IMPORT, input)]);
    expect(one.created + other.created).toBe(30);
    expect(numbers(subscribers)).toEqual(sequence(30));
  });

  test('when rows fail part-way, and the next run finishes them', async () => {
    const { apply, fails, sim, subscribers } = await startAccount();
    const input = { content: SHEET, source: 's.csv', confirm: true };
    sim.failNext({ method: 'PUT' }, { status: 500 });
    expect((await fails(IMPORT, input)).message).toMatch(
      /line 4: 007 was created, without its host/,
    );
    expect(await apply(IMPORT, input)).toMatchObject({ created: 0, updated: 1 });
    expect(subscribers.slice(6)).toMatchObject([{ hostId: sim.console('vets').hostId }]);
  });
});

describe('a spreadsheet as people save it', () => {
  const clean = 'subscriber_number,name,service_address\n0042,Café Müller,"1 Quay Road, Flat 2"\n';
  const tabs = 'Number\tName\tAddress\r\n0042\tCafé Müller\t1 Quay Road, Flat 2\r\n';
  test.each([
    ['UTF-8 with a BOM and CRLF', 's.csv', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    [
      'semicolons',
      's.csv',
      'Account Number;Customer;Address\n0042;Café Müller;1 Quay Road, Flat 2\n',
    ],
    ['tabs', 's.tsv', tabs],
    [
      'padding, empty rows and an empty column',
      's.csv',
      ' Number ,Name,Address,\n 0042 , Café Müller ,"1 Quay Road, Flat 2",\n,,,\n\n',
    ],
    ['decomposed accents', 's.csv', clean.normalize('NFD')],
    [
      'YAML with a bare number',
      's.yaml',
      '- number: 0042\n  name: Café Müller\n  address: 1 Quay Road, Flat 2\n',
    ],
  ])('%s', async (_, name, content) => {
    const { home, writes } = await startAccount();
    await home.ok(`carrier subscriber import ${home.file(name, content)} --confirm`);
    expect(writes().map(({ body }) => body)).toEqual([
      { subscriberNumber: '0042', name: 'Café Müller', serviceAddress: '1 Quay Road, Flat 2' },
    ]);
  });

  test.each([
    ['a workbook', 's.xlsx', Buffer.from('PK\x03\x04\x14\0\x06\0\x08\0', 'latin1'), /CSV/],
    ['UTF-16', 's.txt', Buffer.from(`\uFEFF${tabs}`, 'utf16le'), /UTF-16/],
    ['a Windows code page', 's.csv', Buffer.from(clean, 'latin1'), /UTF-8/],
  ])('%s is refused, with the cause', async (_, name, content, cause) => {
    const { home, sim } = await startAccount();
    const error = await home.fails(
      `carrier subscriber import ${home.file(name, content)} --confirm`,
    );
    expect(`${error.message} ${error.hint}`).toMatch(cause);
    expect(sim.requests).toEqual([]);
  });
});

test.each([
  ['a missing number', ',Nobody,,,', /line 3.*subscriber_number is missing/],
  ['a number given twice', '900,Again,,,', /line 3.*also on line 2/],
  ['a number that Excel rounded', '1.23457E+11,Big,,,', /line 3.*rounded/],
  ['a number that lost its zeros', '101,Juniper Hotel,,,', /line 3.*00101.*leading zeros/],
  ['a bad email address', '901,Name,nobody,,', /line 3.*email/],
  ['a name too long in bytes', `901,${'é'.repeat(65)},,,`, /line 3.*128 bytes/],
  ['an unknown plan', '901,Name,,Fiber 500,', /line 3.*Did you mean Fibre 500/],
  ['an archived plan', '901,Name,,Copper 40,', /line 3.*archived/],
  ["another subscriber's host", '901,Name,,,Kettle Cafe', /line 3.*belongs to 00102/],
  ['an unclosed quote', '901,"Name,,,', /line 3/],
])('%s is named by its line before anything is sent', async (_, row, message) => {
  const { fails, writes } = await startAccount();
  const content = `number,name,email,plan,host\n900,Fine,,,\n${row}\n`;
  const error = await fails(IMPORT, { content, source: 's.csv', confirm: true });
  expect([error.code, error.message]).toEqual(['invalid_input', expect.stringMatching(message)]);
  expect(writes()).toEqual([]);
});

describe('a doubtful row', () => {
  const run = async (rows, options = {}) => {
    const account = await startAccount();
    Object.assign(account.subscribers[0], { subscriberNumber: 'SUB-1' });
    Object.assign(account.subscribers[1], { subscriberNumber: '42' });
    const content = ['number,name', ...rows].join('\n');
    return { ...account, input: { content, source: 's.csv', confirm: true, ...options } };
  };

  test.each([
    [/total/, ['Total,2', 'Grand total:,', 'Summe,', 'Total 25,', '25,Total']],
    [/heading/, ['North,', 'Region 2,', 'Q1,', '2024,', 'Account No.,Customer', 'Page 1 of 3,']],
    [/thousands/, ['"10,501",A', '10.501,B', '10 503,C', "10'504,D", '"10,505.00",E']],
    [/scientific|full-width/, ['1.05e4,A', '１０５０１,B']],
    [/decimal/, ['10502.0,A', '"10503,00",B']],
    [/subscriber (SUB-1|42) only/, ['sub-1,A', 'SUB 001,B', 'SUB–1,C', '0042,D']],
    [/on line \d+ only/, ['A-7,A', 'a-7,B']],
    [/amount|error|date|quote|invisible/, ['$5,A', '#N/A,B', '1-Mar,C', "'77,D", '7\u200B8,E']],
  ])('is named as %s, and nothing is sent', async (reason, rows) => {
    const good = sequence(30).map((number) => `9${number},Fine`);
    const { fails, writes, input } = await run([...rows, ...good]);
    const { problems } = (await fails(IMPORT, input)).details;
    expect(problems).toEqual(
      rows.map((_, at) => ({ line: at + 2, message: expect.stringMatching(reason) })),
    );
    expect(writes()).toEqual([]);
  });

  test.each([
    [['SUB-2,Total Fitness', 'SUB-3,', '1-23,A', '12-3,B', '420,C']],
    [['ACME,Acme', 'MILL,Mill House']],
    [['AB 1001,A', 'AB 1002,B']],
  ])('is not found among %j', async (rows) => {
    const { apply, input } = await run(rows);
    expect(await apply(IMPORT, input)).toMatchObject({ created: rows.length });
  });

  test('is sent when that is asked for, and is not doubted once it exists', async () => {
    const { apply, input } = await run(['0042,A', '10.501,B']);
    expect(await apply(IMPORT, { ...input, allow_doubtful_rows: true })).toMatchObject({
      created: 2,
    });
    expect(await apply(IMPORT, input)).toMatchObject({ changed: false, unchanged: 2 });
  });
});
