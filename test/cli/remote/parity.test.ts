// Every command that can be remote is run both ways, from the examples in its help, and must print
// the same and exit the same. Reads and previews share one fleet. Changes get a twin each.
// The commands are the real ones, run in this process and handed one side of the seam or the other.
// @module-tag stress
import { Config } from '@oclif/core';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { reportFailure } from '../../../src/cli/failure.ts';
import { localCaller } from '../../../src/cli/local-caller.ts';
import { toolsOfLogin } from '../../../src/cli/remote/tools.ts';
import { createProgress } from '../../../src/cli/render/progress.ts';
import { localTools } from '../../../src/cli/tools.ts';
import { catalogue, findEntry } from '../../../src/core/tool/catalogue.ts';
import { demoFleet } from '../../../src/simulator/fleets/demo-fleet.ts';
import { Home, onCleanup, ROOT, startFleet } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';
import { serveRuntime } from '../../support/remote.ts';

// The vendor's rate limits would make this take many minutes.
vi.mock('../../../src/core/unifi/rate-limits.ts', () => ({ limitsFor: () => [] }));

const SECRET = 'a-passphrase-that-is-typed';
const SETTINGS = {
  UNIFI_MAX_RETRIES: '0',
  MCP_SERVER_PORT: '0',
  UNIFI_WAIT_INTERVAL: '20ms',
  UNIFI_FLEET_CREDENTIAL_KEY: 'one-key-so-that-plans-have-the-same-ids',
};
const FILES = {
  'controllers.csv': `name,url,api_key\nannex,127.0.0.1:9,${SECRET}`,
  'subscribers.csv': 'subscriber_number,name\n7001,Ann Example',
  'sites.csv': 'site,tier\nQuarry Gym,gold',
  'api.json': { openapi: '3.0.0', paths: { '/users': { get: { operationId: 'listUsers' } } } },
  'gate.jpg': Buffer.from([0xff, 0xd8, 0xff, 0xe0, 0, 0]),
  'new.key': SECRET,
};

/** In place of examples that name another machine, wait for a person, never end or see each other. */
const OWN_LINES = {
  'audit search': ['audit search --operation import_controllers'],
  'bench wrk': ['bench wrk /proxy/network/integration/v1/sites -c harbour-dental --dry-run'],
  'controller add': ['controller add annex --url 127.0.0.1:9 --api-key-env KEY --dry-run'],
  'controller add-cloud': ['controller add-cloud other --api-key-env KEY --dry-run'],
  'event tail': ['event tail --duration 0.1'],
  'fleet rotate-wifi': ['fleet rotate-wifi Guest --label customer=alder-law --passphrase-env PSK'],
  'protect device tail': ['protect device tail --duration 0.1 -c harbour-dental'],
  'protect event tail': ['protect event tail --duration 0.1 -c harbour-dental'],
  'tools list': ['tools list --module protect'],
  'tools call': ['tools call list_devices -c hosted --site "Wren Books"', 'tools call no_such'],
};
const NOT_FOR_A_SCRIPT = /--ask-| -( |$)/;
/** These forms of a command run on one machine only. */
const NOT_REMOTE = /^(fleet upgrade .*--backup|audit verify --(file|archive))/;

const topics = import.meta.glob('../../../src/commands/**/*.commands.ts', {
  eager: true,
  import: 'default',
});
const isRemote = (entry) => !entry.localOnly || entry.remoteCommandLine;
const commands = Object.values(topics)
  .flatMap((topic) => Object.entries(topic ?? {}))
  .map(([id, { spec, create }]) => ({ id, spec, create, entry: spec && findEntry(spec.tool) }))
  .filter(({ id, entry }) => (entry ? isRemote(entry) : id in OWN_LINES));

function linesOf({ id, spec }) {
  const lines = OWN_LINES[id] ?? spec.examples.map(([, line]) => line.split(/ [>|] /)[0]);
  return lines
    .map((line) => line.replace(/ --(wait|watch|demo)\b/g, ''))
    .map((line) => line.replace(/(?<=:\/\/)[^/\s'"]+/g, '127.0.0.1:9'))
    .filter((line) => !NOT_FOR_A_SCRIPT.test(line) && !NOT_REMOTE.test(line))
    .map((line) =>
      line
        .match(/(?:"[^"]*"|'[^']*'|\S)+/g)
        .map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2')),
    );
}

const config = await Config.load({ root: ROOT, userPlugins: false });
const startedIn = process.cwd();
onCleanup(() => process.chdir(startedIn));

/** What a command prints, and its exit code. */
async function runCommand({ id, create }, words, session) {
  const printed = { stdout: '', stderr: '' };
  const spies = Object.keys(printed).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text, written) => {
      printed[name] += text;
      written?.();
      return true;
    }),
  );
  const Command = create();
  const command = new Command(words.slice(id.split(' ').length), config);
  command.inSession = (_, work) => work(session);
  command.inLocalSession = () => expect.unreachable('It would use the real home directory.');
  const code = await command.run().then(
    () => process.exitCode,
    (error) => reportFailure(error, { argv: words, config, command: Command }),
  );
  process.exitCode = undefined;
  for (const spy of spies) spy.mockRestore();
  return `exit ${code}\n${printed.stdout}\n--- stderr\n${printed.stderr}`;
}

/** A machine with the files and variables that the examples name. `toolsOf` makes its tools. */
function machineWith(runtime, toolsOf) {
  const home = new Home();
  for (const [name, content] of Object.entries(FILES)) home.file(name, content);
  cpSync(join(ROOT, 'examples'), join(home.directory, 'examples'), { recursive: true });
  return async (command, words) => {
    const variables = words.filter((_, at) => words[at - 1]?.endsWith('-env'));
    const settings = runtime.settings.with(
      Object.fromEntries(variables.map((name) => [name, SECRET])),
    );
    const environment = { ...runtime, settings };
    const { signal } = new AbortController();
    const session = {
      runtime: environment,
      tools: toolsOf(environment),
      signal,
      progress: createProgress({}),
    };
    process.chdir(home.directory);
    return (await runCommand(command, words, session)).replaceAll(home.directory, 'HOME');
  };
}

const calledRemotely = new Set();

/** Each way to run a line on one fleet, with one token. */
async function startWorld() {
  const { home } = await startFleet(demoFleet(), SETTINGS);
  const { token } = await home.ok('token create ann --role fleet-admin --confirm');
  const { runtime, call } = openCaller(home, {
    guarded: true,
    env: { UNIFI_TOKEN: token, MCP_ALLOW_SECRETS: 'true' },
  });
  await call('fleet_health');
  const UNIFI_SERVER = await serveRuntime(runtime);
  const remoteToolsOf = (environment) => {
    const tools = toolsOfLogin({
      ...environment,
      settings: environment.settings.with({ UNIFI_SERVER }),
    });
    return { ...tools, call: (request) => (calledRemotely.add(request.tool), tools.call(request)) };
  };
  return {
    local: machineWith(runtime, () => localTools(runtime, localCaller(runtime))),
    remote: machineWith(runtime, remoteToolsOf),
  };
}

/** Time passes between two runs, and each call has an id of its own. */
const withoutTimes = (text) =>
  text
    .replace(/\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*Z?/g, 'TIME')
    .replace(/ After \d+ failures in a row.*? s\.|"elapsed_seconds": .*/g, '')
    .replace(/\b\d+(\.\d+)? (ms|s|min)\b/g, 'AGE')
    .replace(/ +/g, ' ');

/** What two fleets make up for themselves: ids, codes, tokens and ports. */
const withoutIds = (text) =>
  withoutTimes(text)
    .replace(/\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b|\b[\da-f]{8,64}\b/g, 'ID')
    .replace(/umcp_[\w-]+/g, 'TOKEN')
    .replace(/127\.0\.0\.1:\d+/g, 'ADDRESS');

const [world, twin] = await Promise.all([startWorld(), startWorld()]);
const isConfirmed = (word) => ['--confirm', '-y'].includes(word);
const named = (list) => list.map((command) => [command.id, command]);
const changes = commands.filter(({ entry }) => entry?.mutates);

/** These tell of the route itself, of tools that must run on the server, or of the calls that the other way has just made. */
const DIFFERENCES = {
  'audit export': /\d+ records|^Head: \w+|^\{.*\n/gm,
  'audit verify': /\d+ records|\b[\da-f]{64}\b/g,
  status: /^server .*/m,
  'tools stats': /(?<=^(server|module|category|tier|tag) ).*|^\d+(?= tools)/gm,
  'tools usage': /^[a-z_]+ +\d.*\n|^\d+ calls.*/gm,
};

describe('the same output and exit code', () => {
  // An uptime or a counter may tick between the two runs. A real difference shows every time.
  test.each(named(commands))('%s', { retry: 3 }, async (id, command) => {
    const alike = (text) => withoutTimes(text.replace(DIFFERENCES[id] ?? '', ''));
    for (const given of linesOf(command)) {
      const words = given.filter((word) => !isConfirmed(word));
      const forms =
        command.entry?.mutates && !words.includes('--dry-run') ? [[], ['--dry-run']] : [[]];
      for (const line of forms.map((form) => [...words, ...form])) {
        const [local, remote] = [
          await world.local(command, line),
          await world.remote(command, line),
        ];
        expect(alike(remote), line.join(' ')).toBe(alike(local));
      }
    }
  });

  const removes = ({ id }) => / (delete|remove|forget|revoke)$/.test(id);
  const inOrder = changes.toSorted((one, other) => removes(one) - removes(other));
  test.each(named(inOrder))('%s, confirmed', async (_, command) => {
    const given = linesOf(command).find((words) => !words.includes('--dry-run'));
    if (!given) return;
    const { properties } = command.entry.inputSchema;
    const isRollout =
      command.entry.target === 'fleet' || given.some((word) => /^--(all-|label)/.test(word));
    const noSoak = isRollout && properties.soak_seconds && !given.includes('--soak');
    const line = [
      ...given.filter((word) => !isConfirmed(word)),
      '-y',
      ...(noSoak ? ['--soak', '0'] : []),
    ];
    const [local, remote] = [await twin.local(command, line), await world.remote(command, line)];
    expect(withoutIds(remote), line.join(' ')).toBe(withoutIds(local));
  });

  test('was seen for every tool that has a command and can be remote', () => {
    const missed = catalogue()
      .filter((entry) => entry.command && isRemote(entry))
      .filter(({ name }) => !calledRemotely.has(name));
    expect(missed.map(({ name }) => name)).toEqual([]);
  });
});
