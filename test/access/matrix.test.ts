// Every tool × role × mode × door. The cases come from the catalogue, so a new tool is covered.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { catalogue } from '../../src/core/pipeline/catalogue.ts';
import { sizedFleet } from '../../src/simulator/index.ts';
import { ROOT, startFleet } from '../support/cli.ts';
import { openCaller } from '../support/in-process.ts';
import { connectStdio, serveHttp } from '../support/mcp.ts';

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
const { sim, home } = await startFleet(sizedFleet({ controllers: 1, devices: 4, clients: 4 }));
const { call } = openCaller(home);
const [device] = (await call('list_devices')).data;
const [client] = (await call('list_clients')).data;

function expected(tool, { role, mode, door }) {
  if (tool.mutates && mode === 'read-only') return 'read_only';
  if (tool.localOnly && door !== 'cli') return 'local_only';
  return TIERS_OF[role].includes(tool.tier) ? 'let in' : 'forbidden';
}

function verdictOf({ error }) {
  return error?.message.includes('no argument "no_such_argument"') ? 'let in' : error?.code;
}

/** A plausible value. Whatever could be taken for a place on the network is the simulator. */
function sample(name, schema) {
  if (schema.enum) return schema.enum[0];
  if (schema.type === 'array') return [sample(name, schema.items)];
  if (schema.type === 'object') return { matrix: 'yes' };
  if (schema.type === 'boolean') return true;
  if (schema.type !== 'string') return schema.minimum || 1;
  if (/url|host|address|endpoint|target|range|subnet/.test(name)) return sim.controllers[0].url;
  if (name.includes('device')) return device.id;
  if (name.includes('client')) return client.id;
  return name === 'name' ? sim.controllers[0].name : 'matrix';
}

function confirmed({ name, inputSchema: { properties, required = [] } }) {
  const input = Object.fromEntries(required.map((key) => [key, sample(key, properties[key])]));
  return { tool: name, input: { ...input, confirm: true, dry_run: false } };
}

const overMcp = (mcp) => ({
  listed: mcp.toolNames,
  close: () => mcp.client.close(),
  async run(cases) {
    const results = [];
    for (const { tool, input } of cases)
      results.push((await mcp.call(tool, input)).structuredContent);
    return results;
  },
});

/** Each opens a door in one mode, and returns the way to enter it with a role. */
const DOORS = {
  cli: (env) => (role) => ({
    async run(cases) {
      const driver = join(ROOT, 'test/access/matrix-driver.js');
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

describe.each(Object.keys(DOORS))('through %s', (door) => {
  describe.each(Object.keys(MODES))('in %s mode', (mode) => {
    const enter = DOORS[door](MODES[mode]);

    test.each(ROLES)(
      'a %s gets exactly what the role allows',
      { timeout: 300_000 },
      async (role) => {
        const verdicts = tools.map((tool) => [tool.name, expected(tool, { role, mode, door })]);
        const permitted = tools.filter((_, index) => verdicts[index][1] === 'let in');
        const writes = mode === 'forced preview' ? permitted.filter((tool) => tool.mutates) : [];
        const probes = tools.map(({ name }) => ({ tool: name, input: PROBE }));
        const alreadySent = sim.requests.length;

        const entrance = await enter(role);
        const results = await entrance.run([...probes, ...writes.map(confirmed)]);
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
        if (writes.length > 0 && role === 'fleet-admin')
          expect(endings.some((ending) => ending.dry_run)).toBe(true);
        const changing = sim.requests.slice(alreadySent).filter(({ method }) => method !== 'GET');
        expect(changing.map(({ method, path }) => `${method} ${path}`)).toEqual([]);
      },
    );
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
