// A secret arrives as it was written, or is refused, wherever it is read from.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readScenario } from '../../../../src/core/features/load-test/scenario.ts';
import { readClientFile } from '../../../../src/core/features/upstreams/client-file.ts';
import { WEBHOOK_SECRET } from '../../../../src/core/platform/settings/events.ts';
import { Settings } from '../../../../src/core/platform/settings/settings.ts';
import { startFleet } from '../../../support/cli.ts';

const PASSWORD = ' cafe\u0301 12.50 ';
const settings = new Settings({});
const { sim, home } = await startFleet({ consoles: [{ name: 'office', auth: 'login' }] });

describe("a controller's password", () => {
  const update = (...flags) => ['controller', 'update', 'office', '--confirm', ...flags];

  test.each([
    ['a file', (password) => home.ok(update('--password-file', home.file('p', `${password}\r\n`)))],
    ['a variable', (P) => home.ok(update('--password-env', 'P'), { env: { P } })],
    [
      'a CSV cell',
      (password) =>
        home.ok([
          'controller',
          'import',
          home.file('c.csv', `name,password\noffice,"${password}"`),
          '-y',
        ]),
    ],
  ])('from %s logs in', async (source, give) => {
    const password = (sim.console('office').password = ` ${source}${PASSWORD}`);
    await give(password);
    await home.ok('site list -c office --fresh');
    expect(sim.requestsTo({ path: '/login' }).at(-1).body.password).toBe(password);
  });

  test('is refused if an empty line follows it, as is a key with spaces around it', async () => {
    const failure = async (flag, text) =>
      (await home.fails(update(flag, home.file('p', text)))).message;
    expect(await failure('--password-file', 'secret\n\n')).toContain('line break');
    expect(await failure('--api-key-file', ' secret \n')).toContain('spaces');
  });
});

test('a webhook secret keeps its spaces, and loses its line ending', () => {
  expect(new Settings({ WEBHOOK_SECRET: `${PASSWORD}\n` }).get(WEBHOOK_SECRET)).toBe(PASSWORD);
});

test('a .env file does not cut a secret at #', () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const read = (line) => {
    vi.stubEnv('UNIFI_ENV_FILE', home.file('env', `COLOUR=a#b\n${line}\n`));
    return Settings.fromProcess().variable('SHOP_PASSWORD');
  };
  expect(read('SHOP_PASSWORD="ab#cd"')).toBe('ab#cd');
  expect(read('SHOP_PASSWORD=ab # a comment')).toBe('ab');
  expect(() => read('export SHOP_PASSWORD=ab#cd')).toThrow('SHOP_PASSWORD holds a #');
});

test("a number in a server list's variables keeps its spelling", () => {
  const text = '{"mcpServers": {"a": {"command": "x", "env": {"PASSWORD": 12.50}}}}';
  expect(JSON.stringify(readClientFile(text, 'a.json', settings).drafts)).toContain('"12.50"');
});

test.each(['variables: {password: [a, 12.50]}', 'headers: {X-Api-Key: 12.0}'])(
  'a scenario with %s is refused',
  async (line) => {
    await expect(
      readScenario(`${line}\nrequests: [{path: /}]`, 'a.yaml', settings),
    ).rejects.toThrow('is a secret; put it in quotes');
  },
);
