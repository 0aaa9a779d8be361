// Every tool × role × mode × channel. The cases come from the catalogue, so a new tool is covered.
// @module-tag stress
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { catalogue } from '../../../src/core/tool/catalogue.ts';
import { ROOT, startFleet } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';
import { connectStdio, serveHttp } from '../../support/mcp.ts';
import { aimedAt, idFinder, requiredOf } from '../../support/samples.ts';

// Written out, so that the test does not share the code that it judges.
const TIERS_OF = {
  viewer: ['read'],
  operator: ['read', 'write'],
  admin: ['read', 'write', 'destructive'],
  'fleet-admin': ['read', 'write', 'destructive', 'fleet-admin'],
};
const ROLES = Object.keys(TIERS_OF);
const MODES = {
  normal: {},
  'read-only': { UNIFI_READ_ONLY: 'true' },
  'forced preview': { UNIFI_DRY_RUN: 'true' },
};
/** A caller that gets as far as this argument was let in, and the tool still does not run. */
const PROBE = { no_such_argument: true };

const tools = catalogue();
/** The classic API logs in, and answers some questions, by POST. */
const READS_BY_POST = /\/login$|\/stat\//;
const AT_ONCE = 20;

const { sim, home } = await startFleet(
  {
    accounts: [{ name: 'cloud', consoles: [{ name: 'shop' }] }],
    consoles: [{ name: 'office', auth: 'both', applications: ['network', 'protect'], outdated: 4 }],
  },
  { UNIFI_MAX_RETRIES: '0', UNIFI_RATE_LIMIT_REQUESTS: '1000000' },
);
const { call } = openCaller(home);
const placeOf = ({ target, module }) =>
  target === 'account' || module === 'connector'
    ? { controller: 'cloud', console_id: 'shop' }
    : { controller: 'office', site_id: 'default' };
const idsOf = idFinder(call, placeOf);

/** For each write, a call that would go ahead if the mode let it. */
const confirmed = new Map();
for (const tool of tools.filter(({ mutates }) => mutates)) {
  const known = await idsOf(tool);
  const input = {
    ...requiredOf(tool, {
      word: 'office',
      url: sim.controller('office').url,
      folder: home.directory,
      known,
    }),
    ...aimedAt(tool, { name: 'office', ...placeOf(tool) }),
  };
  confirmed.set(tool, { tool: tool.name, input: { ...input, confirm: true, dry_run: false } });
}

function expected(tool, { role, mode, door }) {
  if (tool.mutates && mode === 'read-only') return 'read_only';
  if (tool.localOnly && door !== 'cli') return 'local_only';
  // The tokens that open the HTTP server here have no allow list.
  if (tool.module === 'access' && door === 'http') return 'forbidden';
  return TIERS_OF[role].includes(tool.tier) ? 'let in' : 'forbidden';
}

function verdictOf({ error }) {
  return error?.message.includes('no argument "no_such_argument"') ? 'let in' : error?.code;
}

const overMcp = (mcp) => ({
  listed: mcp.toolNames,
  close: () => mcp.client.close(),
  async run(cases) {
    const results = [];
    for (let from = 0; from < cases.length; from += AT_ONCE) {
      const batch = cases.slice(from, from + AT_ONCE);
      results.push(...(await Promise.all(batch.map(({ tool, input }) => mcp.call(tool, input)))));
    }
    return results.map((result) => result.structuredContent);
  },
});

/** Each starts a channel in one mode, and returns a function that connects with a role. */
const CHANNELS = {
  cli: (env) => (role) => ({
    async run(cases) {
      const driver = join(ROOT, 'test/core/auth/matrix-driver.js');
      const options = { env: { ...env, UNIFI_STDIO_ROLE: role }, stdin: JSON.stringify(cases) };
      const { code, stdout, stderr } = await home.spawn(process.execPath, [driver], options).done;
      expect(code, stderr).toBe(0);
      return JSON.parse(stdout);
    },
  }),
  stdio: (env) => async (role) =>
    overMcp(await connectStdio(home, { env, flags: ['--tools', 'all', '--role', role] })),
  http(env) {
    const MCP_AUTH_TOKEN = ROLES.map((role) => `${role}:key-of-${role}`).join();
    let server;
    return async (role) => {
      server ??= await serveHttp(home, {
        env: { ...env, MCP_AUTH_TOKEN },
        flags: ['--tools', 'all'],
      });
      return overMcp(await server.connect(`key-of-${role}`));
    };
  },
};

describe.each(Object.keys(CHANNELS))('through %s', (door) => {
  describe.each(Object.keys(MODES))('in %s mode', (mode) => {
    const enter = CHANNELS[door](MODES[mode]);

    for (const role of ROLES) {
      test(`a ${role} gets exactly what the role allows`, { timeout: 300_000 }, async () => {
        const verdicts = tools.map((tool) => [tool.name, expected(tool, { role, mode, door })]);
        const permitted = tools.filter((_, index) => verdicts[index][1] === 'let in');
        const writes = mode === 'forced preview' ? permitted.filter((tool) => tool.mutates) : [];
        const probes = tools.map(({ name }) => ({ tool: name, input: PROBE }));
        sim.clearRequests();

        const entrance = await enter(role);
        const results = await entrance.run([
          ...probes,
          ...writes.map((tool) => confirmed.get(tool)),
        ]);
        expect(tools.map(({ name }, index) => [name, verdictOf(results[index])])).toEqual(verdicts);
        if (entrance.listed)
          expect(await entrance.listed()).toEqual(permitted.map(({ name }) => name));
        await entrance.close?.();

        // A made-up argument may name nothing, which is an error. What no write may do is happen.
        const endings = results.slice(probes.length);
        const applied = writes.filter(
          (_, index) => !endings[index].dry_run && !endings[index].error,
        );
        expect(applied.map(({ name }) => name)).toEqual([]);
        const previews = endings.filter((ending) => ending.dry_run);
        expect(previews.length, 'writes that got as far as a plan').toBeGreaterThanOrEqual(
          writes.length / 5,
        );
        const changing = sim.requests.filter(
          ({ method, path }) => method !== 'GET' && !READS_BY_POST.test(path),
        );
        expect(changing.map(({ method, path }) => `${method} ${path}`)).toEqual([]);
      });
    }
  });
});

test('the dispatchers let nothing through that a direct call would not', async () => {
  const mcp = await connectStdio(home, { flags: ['--role', 'admin'] });
  for (const tool of tools) {
    const direct = expected(tool, { role: 'admin', mode: 'normal', door: 'stdio' });
    const through = async (dispatcher) =>
      verdictOf(
        (await mcp.call(dispatcher, { tool: tool.name, arguments: PROBE })).structuredContent,
      );
    expect(await through('call_write_tool'), tool.name).toBe(direct);
    expect(await through('call_read_tool'), tool.name).toBe(
      direct === 'let in' && tool.mutates ? 'forbidden' : direct,
    );
  }
});

test('a fan-out runs nothing but plain reads', async () => {
  const mcp = await connectStdio(home);
  sim.clearRequests();
  for (const { tool, input } of confirmed.values()) {
    await mcp.fails('fleet_fanout', { tool, arguments: { ...input, controller: undefined } });
  }
  expect(sim.requests).toEqual([]);
});
