// One spelling for one idea, across every command in the manifest.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { overview } from '../../src/cli/overview.ts';
import { catalogue } from '../../src/core/tool/catalogue.ts';
import { choiceSpelled } from '../../src/core/util/spelling.ts';
import { Home, ROOT } from '../support/cli.ts';

const read = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
const commands = Object.values(read('oclif.manifest.json').commands);
const flags = commands.flatMap(({ id, flags }) =>
  Object.values(flags).map((flag) => ({ ...flag, where: `${id} --${flag.name}` })),
);
const where = (list) => list.map((flag) => flag.where);
const KEBAB = /^[a-z][a-z\d]*(-[a-z\d]+)*$/;

test('commands and flags are in kebab-case', () => {
  const words = [...commands.flatMap(({ id }) => id.split(':')), ...flags.map(({ name }) => name)];
  expect(words.filter((word) => !KEBAB.test(word))).toEqual([]);
});

test('no flag is a second spelling of a common one', () => {
  const rivals =
    /^(site-id|console-id|host-id|labels|format|yes|preview|start-time|end-time|top|max|page-size|output-file|.*-seconds|api-key|password|passphrase|token)$/;
  expect(where(flags.filter(({ name }) => rivals.test(name)))).toEqual([]);
});

test('no verb is a second spelling of a common one', () => {
  const rivals = /:(ls|show|view|new|edit|set|modify|rm|del|destroy|reboot)$/;
  // This one prints a plan for a person to read, as `tofu show` does, and not an object.
  expect(commands.map(({ id }) => id).filter((id) => rivals.test(id))).toEqual(['approval:show']);
});

test('a letter always stands for the same flag, which always has it', () => {
  const letters = { controller: 'c', output: 'o', confirm: 'y' };
  const odd = flags.filter(({ name, char }) =>
    name in letters ? char !== letters[name] : Object.values(letters).includes(char),
  );
  expect(where(odd)).toEqual([]);
});

test('a verb says whether it changes anything, and every change can be previewed', () => {
  const odd = catalogue().filter(({ command, mutates }) => {
    const has = commands.find(({ id }) => id === command.replaceAll(' ', ':')).flags;
    const misnamed = mutates ? / (list|get|status)$/ : / (create|add|update|delete|remove)$/;
    const common = ['json', 'output', 'fields', 'demo'].every((name) => name in has);
    const guarded = ['dry-run', 'confirm', 'plan'].every((name) => name in has === mutates);
    return misnamed.test(command) || !common || !guarded;
  });
  expect(odd.map(({ command }) => command)).toEqual([]);
});

test('a summary is a sentence, and each topic, flag and argument has a phrase', () => {
  const { topics } = read('dist/oclif.json').oclif;
  const parents = commands.map(({ id }) => id.split(':').slice(0, -1).join(':')).filter(Boolean);
  const args = commands.flatMap(({ id, args }) =>
    Object.values(args).map((arg) => ({ ...arg, where: `${id} ${arg.name}` })),
  );
  expect(commands.filter(({ summary }) => !/^[A-Z].*\.$/.test(summary))).toEqual([]);
  expect(parents.filter((topic) => !topics[topic]?.description)).toEqual([]);
  expect(where([...flags, ...args].filter((one) => !/[^.]$/.test(one.description ?? '')))).toEqual(
    [],
  );
});

test("a tool's own name for a flag, and the vendor's for a choice, work too", async () => {
  const home = new Home();
  expect(await home.ok('tools usage --top 1')).toHaveProperty('data');
  expect(await home.ok('audit search --result DRY-RUN')).toMatchObject({ count: 0 });
});

const toolOf = (id) => catalogue().find(({ command }) => command === id.replaceAll(':', ' '));
const lacking = (flag, list) => list.filter(({ flags }) => !(flag in flags)).map(({ id }) => id);

test('the top-level help has every topic once, everyday ones first, within 80 columns', () => {
  const help = overview(read('dist/oclif.json'));
  const listed = help.match(/(?<=^ {2})(?!unifi)[a-z-]+(?= {2})/gm);
  const topics = commands.filter(({ hidden }) => !hidden).map(({ id }) => id.split(':')[0]);
  expect(listed.toSorted()).toEqual([...new Set([...topics, 'autocomplete'])].sort());
  expect(listed.indexOf('wifi')).toBeLessThan(listed.indexOf('carrier'));
  expect(help.split('\n').filter((line) => line.length > 80)).toEqual([]);
});

test('every list takes --sort, and every change --show-requests', () => {
  const lists = commands.filter(({ id }) => id.endsWith(':list'));
  const changes = commands.filter(({ id }) => toolOf(id)?.mutates);
  expect([...lacking('sort', lists), ...lacking('show-requests', changes)]).toEqual([]);
});

test('every list of devices that has several kinds takes --kind', () => {
  const ofDevices = /^((protect:)?device:(list|pending)|fleet:(inventory|stats))$/;
  const lists = commands.filter(
    ({ id, flags }) => ofDevices.test(id) || (id.startsWith('fleet:') && 'model' in flags),
  );
  expect(lists.length).toBeGreaterThan(5);
  expect(lacking('kind', lists)).toEqual([]);
});

test('what is created by name takes the name as an argument, and a rename requires both', () => {
  const byFlagAlone = commands.filter(
    ({ id, args, flags }) => id.endsWith(':create') && flags.name && Object.keys(args).length === 0,
  );
  // A voucher's name is an optional note.
  expect(byFlagAlone.map(({ id }) => id)).toEqual(['voucher:create']);
  const renames = commands.filter(({ id }) => id.endsWith(':rename'));
  const optional = renames.filter(({ args }) => Object.values(args).some((arg) => !arg.required));
  expect(optional.map(({ id }) => id)).toEqual([]);
});

test('every choice of every tool is recognised in any usual spelling', () => {
  const choiceLists = catalogue()
    .flatMap(({ inputSchema }) => Object.values(inputSchema.properties))
    .flatMap((schema) => [schema.enum ?? schema.items?.enum ?? []]);
  const missed = choiceLists.flatMap((choices) =>
    choices.filter((choice) =>
      ['-', '_', ' ', '/'].some((separator) => {
        const typed = String(choice).replace(/(?<=.)[-_ ]/g, separator);
        return choiceSpelled(typed.toUpperCase(), choices) !== choice;
      }),
    ),
  );
  expect(missed).toEqual([]);
});

test('no message prints "undefined" for an object that has no name', () => {
  const folder = join(ROOT, 'src/core/products/network');
  const stringifying = readdirSync(folder, { recursive: true }).filter(
    (path) =>
      path.endsWith('.ts') &&
      /String\(([\w.?]+\.)?name\)/.test(readFileSync(join(folder, path), 'utf8')),
  );
  expect(stringifying).toEqual([]);
});

describe('under --demo', () => {
  const home = new Home();
  const SITE = '--site "Harbour Dental" --demo';
  const rows = async (line) => JSON.parse((await home.run(`${line} --json`)).stdout);

  test('--kind and --sort come before --limit', async () => {
    const aps = await rows(`device list --kind AP --sort -name --limit 2 ${SITE}`);
    expect(aps).toMatchObject({ count: 2, totalCount: 3, limit: 2 });
    expect(aps.data.map(({ name }) => name)).toEqual(['Warehouse AP', 'Office AP']);
    const first = await rows(`device list --kind ap --limit 1 ${SITE}`);
    expect(first).toMatchObject({ totalCount: 3, data: [{ role: 'ap' }] });
  });

  test('--health takes several states', async () => {
    const { data, counts } = await rows('fleet health --health down,degraded --cached --demo');
    expect(new Set(data.map(({ health }) => health))).toEqual(new Set(['down', 'degraded']));
    expect(data).toHaveLength(counts.down + counts.degraded);
  });

  test('text has names, durations and local times, and JSON keeps the raw values', async () => {
    const env = { TZ: 'Asia/Kolkata' };
    const { stdout } = await home.run(`device stats Gateway ${SITE}`, { env });
    expect(stdout).toMatch(/^uptime +\d+ d/m);
    expect(stdout).toMatch(/^lastHeartbeatAt +\d{4}-\d\d-\d\d \d\d:\d\d\+05:30$/m);
    expect((await home.run(`device get "Core switch" ${SITE}`)).stdout).toMatch(
      /deviceId +Gateway/,
    );
    const raw = await home.run(`device get "Core switch" ${SITE} --output JSON`, { env });
    expect(JSON.parse(raw.stdout)).toMatchObject({
      adoptedAt: expect.stringMatching(/T.*Z$/),
      uplink: { deviceId: expect.stringMatching(/^[\da-f-]{36}$/) },
    });
  });

  test('a plan shows its requests on demand, and always for a raw one', async () => {
    const plan = async (line) => (await home.run(`${line} --dry-run ${SITE}`)).stdout;
    const forward = '--port 5061 --to 10.20.0.60 --protocol tcp-udp';
    const plain = await plan(`port-forward create PBX ${forward}`);
    expect(plain).toMatch(/name: PBX.*proto: tcp_udp/s);
    expect(plain).not.toContain('POST');
    expect(await plan(`port-forward create --name PBX ${forward} --show-requests`)).toMatch(
      /^ +POST \/api\/s\/default\/rest\/portforward\n +\{"name":"PBX"/m,
    );
    expect(await plan('client authorize "Visitor phone" --duration 2h')).toContain('Minutes":120');
    const line = 'api post api/s/default/cmd/devmgr --body {"cmd":"x"} -c harbour-dental';
    expect((await home.run(`${line} --dry-run --demo`)).stdout).toMatch(/POST \/api.*\n +\{"cmd"/);
  });

  test('a suggested command keeps --demo, in a finding and in an error', async () => {
    const { stdout } = await home.run('security review --site "Quarry Gym" --demo');
    const fixes = stdout.match(/^ +unifi .*/gm);
    expect(fixes.length).toBeGreaterThan(2);
    expect(fixes.filter((fix) => !/(?<!--demo) --demo$/.test(fix))).toEqual([]);
    expect((await home.run('device list --demo')).stderr).toMatch(
      /`unifi controller use --demo`.*--all-controllers/,
    );
  });

  test('a read of one site does not suggest a flag that it refuses', async () => {
    const { stderr } = await home.run('site topology --demo');
    expect(stderr).toContain('Choose with --site');
    expect(stderr).not.toContain('--all-');
  });

  test("a merged list keeps each site's note", async () => {
    expect((await home.run('threat list -c hosted --all-sites --demo')).stderr).toContain(
      'hosted/Quarry Gym: Intrusion prevention is off',
    );
  });

  test('a recorder without Network is a note in fleet admins, and no error', async () => {
    const { errors, note } = await rows('fleet admins -c cloud --demo');
    expect(errors.map(({ console }) => console)).toEqual(['Larkfield Vets']);
    expect(note).toContain('cloud/Depot Recorder');
  });

  test('tools search takes unquoted words', async () => {
    expect((await rows('tools search reboot an AP')).data[0].name).toBe('restart_device');
  });
});
