import { describe, expect, test } from 'vitest';
import { catalogue } from '../../src/core/tool/catalogue.ts';
import { sizedFleet } from '../../src/simulator/index.ts';
import { Home, startFleet } from '../support/cli.ts';
import { openCaller } from '../support/in-process.ts';
import { connectStdio } from '../support/mcp.ts';

const { sim, home } = await startFleet(sizedFleet({ controllers: 3, devices: 4, clients: 300 }));
const mcp = await connectStdio(home);
const controller = 'console-0001';
const read = (tool, input = {}, beside = {}) =>
  mcp.ok('call_read_tool', { tool, arguments: input, ...beside });
const registered = async () =>
  (await mcp.ok('list_controllers', { fields: ['name'] })).data.map(({ name }) => name);
const importing = (names) => ({
  content: JSON.stringify(names.map((name) => ({ ...sim.controllers[0], name }))),
  source: 'more.json',
});

test('one bare item is taken for a list', async () => {
  const bare = await mcp.ok('fleet_health', { health: 'ok' });
  expect(bare.count).toBeGreaterThan(0);
  expect(bare.count).toBe((await mcp.ok('fleet_health', { health: ['ok'] })).count);
});

describe('the list of tools', () => {
  test('is the five of the contract, in 3,900 bytes', async () => {
    const listed = await mcp.client.listTools();
    expect(listed.tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
      ['search_tools', true],
      ['call_read_tool', true],
      ['call_write_tool', false],
      ['fleet_health', true],
      ['fleet_find', true],
    ]);
    expect(Buffer.byteLength(JSON.stringify(listed))).toBeLessThanOrEqual(3900);
  });

  test('has flat schemas and honest hints with --tools all', async () => {
    const { tools } = await (
      await connectStdio(home, { flags: ['--tools', 'all'] })
    ).client.listTools();
    for (const { name, inputSchema, annotations } of tools) {
      expect(JSON.stringify(inputSchema), name).not.toMatch(
        /"(anyOf|oneOf|allOf|\$ref)":|"type":\[/,
      );
      for (const property of Object.values(inputSchema.properties)) {
        expect(property, name).toHaveProperty(property.type === 'array' ? 'items' : 'type');
      }
      const { mutates, tier } = catalogue().find((entry) => entry.name === name);
      expect(annotations, name).toMatchObject({
        readOnlyHint: !mutates,
        destructiveHint: mutates && tier !== 'write',
      });
    }
  });

  test('follows --tools and --read-only, and a mistyped module stops the server', async () => {
    const flags = ['--tools', 'default,controller_selection', '--read-only'];
    const names = await (await connectStdio(home, { flags })).toolNames();
    expect(names).toEqual(expect.arrayContaining(['call_read_tool', 'select_controller']));
    expect(names).not.toContain('call_write_tool');
    expect(names).not.toContain('list_devices');
    expect(await home.run('mcp serve --tools fleat')).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('fleet'),
    });
  });

  test('--role cannot raise the role that the environment set', async () => {
    const options = { flags: ['--role', 'fleet-admin'], env: { UNIFI_STDIO_ROLE: 'viewer' } };
    const viewer = await connectStdio(home, options);
    expect(await viewer.fails('import_controllers', importing(['x']))).toMatchObject({
      code: 'forbidden',
    });
  });
});

describe('a result', () => {
  test('is the same as text and as structure, with the useful fields unless asked', async () => {
    const { content, structuredContent } = await mcp.call('list_devices', { controller });
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    const whole = await openCaller(home).call('list_devices', { controller });
    expect(Object.keys(structuredContent.data[0]).length).toBeLessThan(
      Object.keys(whole.data[0]).length,
    );
    expect(await read('list_devices', { controller, fields: ['*'] })).toEqual(whole);
    for (const fields of [['name'], 'name', '["name"]']) {
      expect((await read('list_devices', { controller }, { fields })).data).toEqual(
        whole.data.map(({ name }) => ({ name })),
      );
    }
    expect((await mcp.fails('list_devices', { controller, fields: ['nmae'] })).hint).toContain(
      'name',
    );
  });

  test('is cut at a row, and continues without asking any controller again', async () => {
    const input = { all_controllers: true };
    const pages = [await read('list_clients', input)];
    expect(pages[0]).toMatchObject({ count: 900, truncated: true, errors: [] });
    expect(pages[0].data[0]).toMatchObject({ controller });
    const asked = sim.requests.length;
    while (pages.at(-1).next_cursor)
      pages.push(await read('list_clients', input, { cursor: pages.at(-1).next_cursor }));

    expect(sim.requests.length).toBe(asked);
    for (const page of pages)
      expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThanOrEqual(24_000);
    const whole = await openCaller(home).call('list_clients', input);
    expect(pages.flatMap(({ data }) => data.map(({ id }) => id))).toEqual(
      whole.data.map(({ id }) => id),
    );
    expect(await mcp.fails('list_devices', { cursor: pages[0].next_cursor })).toMatchObject({
      code: 'not_found',
    });
  });

  test('of a wrong call has the schema, or the nearest names', async () => {
    const wrong = await mcp.fails('call_read_tool', {
      tool: 'list_devices',
      arguments: { site: 'x' },
    });
    expect(wrong).toMatchObject({
      code: 'invalid_input',
      input_schema: { properties: { site_id: {} } },
    });
    expect((await mcp.fails('list_devcies')).nearest).toContain('list_devices');
  });

  test('of a wrong call advises in arguments and tools, not flags and commands', async () => {
    expect((await mcp.fails('list_devices')).hint).toMatch(
      /with site_id, controller or select_controller.* with all_controllers/,
    );
  });
});

describe('a dispatcher', () => {
  test('takes its arguments as text', async () => {
    expect(await read('list_devices', JSON.stringify({ controller }))).toMatchObject({ count: 4 });
  });

  test.each([
    [{ tool: 'call_write_tool', arguments: { tool: 'list_controllers' } }, 'cannot run'],
    [{ tool: 'list_devices', arguments: '{"password": "hunter2' }, 'not valid JSON'],
    [{ tool: 'list_devices', arguments: [] }, 'not an object'],
    [{ tool: 'list_devices', controller }, 'belongs inside arguments'],
    [{}, 'needs the name'],
  ])('refuses %j', async (input, reason) => {
    expect((await mcp.fails('call_read_tool', input)).message).toContain(reason);
  });

  test('for reads reveals no secret', async () => {
    const input = { tool: 'list_devices', arguments: { controller, show_secrets: true } };
    expect(await mcp.fails('call_read_tool', input)).toMatchObject({ code: 'forbidden' });
  });
});

describe('a write', () => {
  const write = (input, beside = {}) => ({
    tool: 'import_controllers',
    arguments: input,
    ...beside,
  });

  test('shows its plan until it is confirmed, inside arguments or beside them', async () => {
    const input = importing(['annex']);
    const { code, plan } = await mcp.fails('call_write_tool', write(input, { confirm: 'false' }));
    expect(code).toBe('confirmation_required');
    for (const [inside, beside] of [
      [{ dry_run: true }, { confirm: true, dry_run: false }],
      [{ confirm: true }, { dry_run: 'true' }],
    ]) {
      expect(await mcp.ok('call_write_tool', write({ ...input, ...inside }, beside))).toEqual(plan);
    }
    const stale = await mcp.fails(
      'call_write_tool',
      write(input, { confirm: true, plan_id: 'other' }),
    );
    expect(stale.code).toBe('plan_changed');
    expect(await registered()).not.toContain('annex');

    // A mistyped field must not make a change that happened look like a failure.
    await mcp.ok(
      'call_write_tool',
      write({ ...input, confirm: true }, { plan_id: plan.plan_id, fields: ['nope'] }),
    );
    expect(await registered()).toContain('annex');
    await mcp.ok('remove_controller', { name: 'annex', confirm: true });
  });

  test('is never run by continuing its plan', async () => {
    const input = importing(Array.from({ length: 300 }, (_, index) => `branch-${index}`));
    const first = (await mcp.call('import_controllers', input)).structuredContent;
    const next = await mcp.ok(
      'call_write_tool',
      write(input, { cursor: first.next_cursor, confirm: true }),
    );
    expect(next.error.plan.changes[0].target.name).toBe(
      `branch-${first.error.plan.changes.length}`,
    );
    for (const cursor of ['more:gone:0', 'mangled']) {
      expect(
        (await mcp.fails('import_controllers', { ...input, confirm: true, cursor })).code,
      ).toBe('not_found');
    }
    expect(await registered()).toHaveLength(3);
  });

  test('that is destructive also asks the person, where the client can', async () => {
    const questions = [];
    const answers = [
      { action: 'decline' },
      { action: 'accept', content: { confirm: false } },
      { action: 'accept', content: { confirm: true } },
    ];
    const attended = await connectStdio(home, {
      elicit: ({ message }) => answers[questions.push(message) - 1],
    });
    const [device] = (await read('list_devices', { controller })).data;
    const input = { controller, device_id: device.id, confirm: true };
    const posts = () => sim.requests.filter(({ method }) => method === 'POST').length;
    const before = posts();

    expect((await attended.fails('restart_device', input)).code).toBe('declined');
    expect((await attended.fails('restart_device', input)).code).toBe('declined');
    expect(posts()).toBe(before);
    await attended.ok('restart_device', input);
    expect(posts()).toBe(before + 1);
    expect(questions[0]).toContain(device.name);
    expect(questions[0]).toContain(controller);
  });
});

test('resources follow the selected controller, which the CLI does not see', async () => {
  const { resources } = await mcp.client.listResources();
  expect(resources.map(({ uri }) => uri)).toEqual(
    expect.arrayContaining(['sites://', 'site-manager://health']),
  );
  const { resourceTemplates } = await mcp.client.listResourceTemplates();
  expect(resourceTemplates.map(({ uriTemplate }) => uriTemplate)).toContain(
    'sites://{site_id}/clients',
  );
  expect((await mcp.read('sites://')).count).toBe(3);

  await mcp.ok('select_controller', { name: 'console-0002' });
  expect((await mcp.read('sites://')).count).toBe(1);
  expect((await mcp.read('site-manager://health')).data).toMatchObject([
    { controller: 'console-0002' },
  ]);
  expect((await mcp.read('sites://D%65fault/devices')).count).toBe(4);
  expect((await home.json('controller current')).stdout).not.toContain('console-0002');
  await expect(mcp.read('sites://nowhere/devices')).rejects.toMatchObject({
    code: -32602,
    data: { uri: 'sites://nowhere/devices', error: { code: 'not_found' } },
  });
  await expect(mcp.read('nothing://')).rejects.toMatchObject({
    code: -32602,
    data: { uri: 'nothing://' },
  });
  await mcp.ok('select_controller', { clear: true });
});

test('a sweep reports progress, and can be cancelled', async () => {
  const slow = await startFleet(sizedFleet({ controllers: 3, hanging: 1 }));
  const { call, client } = await connectStdio(slow.home);
  const cancel = new AbortController();
  const seen = [];
  const onprogress = (progress) => (seen.push(progress), cancel.abort());
  await expect(
    call('fleet_health', { timeout_seconds: 600 }, { onprogress, signal: cancel.signal }),
  ).rejects.toThrow();
  expect(seen[0].total).toBe(3);
  expect(await client.ping()).toEqual({});
});

test('a large fleet is answered at a glance, counts first', async () => {
  const large = await startFleet(sizedFleet({ controllers: 100, devices: 1, clients: 0 }));
  const { content, structuredContent } = await (
    await connectStdio(large.home)
  ).call('fleet_health');
  expect(structuredContent).toMatchObject({ count: 100, counts: { ok: 100 }, truncated: true });
  expect(content[0].text.length).toBeLessThan(6000);
  expect(content[0].text).toMatch(/"counts".*"data"/);
});

test('piped requests are answered with protocol alone, the start is audited, and the server ends', async () => {
  const initialize = {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'pipe', version: '0' },
  };
  const stdin = [
    { id: 1, method: 'initialize', params: initialize },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name: 'fleet_health' } },
  ].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const fresh = new Home();
  const { code, stdout } = await fresh.run('mcp serve --demo', {
    stdin: `not json\n${stdin.join('')}`,
  });
  const replies = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(code).toBe(0);
  expect(replies.map(({ id }) => id)).toEqual([1, 2]);
  expect(replies[1].result.structuredContent.counts.down).toBeGreaterThan(0);
  const { data } = await fresh.ok('audit search --operation server_start --demo');
  expect(data).toMatchObject([{ event_type: 'system', door: 'stdio' }]);
});

test.each([
  ['claude-desktop', 'mcpServers'],
  ['claude-code', 'mcpServers'],
  ['cursor', 'mcpServers'],
  ['vscode', 'servers'],
])('the set-up for %s starts the server, and holds no secret', async (client, key) => {
  const env = { UNIFI_API_KEY: 'sesame', UNIFI_TOKEN: 'umcp_sesame' };
  const { stdout } = await home.run(`mcp config ${client} --read-only`, { env });
  expect(stdout).not.toContain('sesame');
  const { command, args, env: given } = JSON.parse(stdout)[key].unifi;
  expect(args).toContain('--read-only');
  expect(given.UNIFI_DATA_DIR).toBe(home.dataDirectory);
  const stdin = '{"jsonrpc":"2.0","id":1,"method":"ping"}\n';
  expect(JSON.parse((await home.spawn(command, args, { stdin }).done).stdout)).toMatchObject({
    id: 1,
    result: {},
  });
});
