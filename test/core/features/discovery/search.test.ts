import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readSearchExamples } from '../../../../scripts/search-examples.js';
import { upstreamCategoryOf } from '../../../../src/core/features/discovery/search/category.ts';
import { LOCAL_ROLE } from '../../../../src/core/platform/settings/access.ts';
import { catalogue } from '../../../../src/core/tool/catalogue.ts';
import { Home, ROOT } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { connectStdio } from '../../../support/mcp.ts';

const home = new Home();
const { call } = openCaller(home);
const search = (query, filters = {}) => call('search_tools', { query, ...filters });
const namesIn = ({ data }) => data.map(({ name }) => name);
const sum = (counts) => Object.values(counts).reduce((total, count) => total + count);

it.each([
  ['which sites are down', 'fleet_health'],
  ['which of my customers are down right now', 'fleet_health'],
  ['show the APs', 'list_devices'],
  ['reboot the lobby AP', 'restart_device'],
  ['kick a laptop', 'reconnect_client'],
  ['turn off an SSID', 'update_wifi_broadcast'],
  ['lsit devcies', 'list_devices'],
  ['onboard a controller', 'register_controller'],
  ["Who's on the wifi right now", 'list_clients'],
  ['turn the Visitors wireless off', 'update_wifi_broadcast'],
  ['重启交换机', 'restart_device'],
  ['重啟交換器', 'restart_device'],
  ['有哪些客户端在线？', 'list_clients'],
  ['刪除ＶＬＡＮ', 'delete_network'],
])('puts the tool for "%s" in the top three', async (query, tool) => {
  expect(namesIn(await search(query)).slice(0, 3)).toContain(tool);
});

it('has examples only for tools that exist', () => {
  const names = new Set(catalogue().map(({ name }) => name));
  const exemplified = [...readSearchExamples(ROOT).keys()];
  expect(exemplified).toContain('list_clients');
  expect(exemplified.filter((name) => !names.has(name))).toEqual([]);
});

it.each(['who deleted the SSID', 'the AP is slow, did it restart?', '誰刪除了防火牆規則'])(
  'puts reads first for the question "%s"',
  async (query) => {
    const { data } = await search(query);
    expect(data.slice(0, 3).map(({ mutates }) => mutates)).toEqual([false, false, false]);
  },
);

it.each([
  'how do I delete an SSID?',
  'Could you please delete the SSID?',
  'is the SSID unused? Delete it',
  '如何删除无线网络？',
])('takes "%s" for an order', async (query) => {
  expect(namesIn(await search(query))[0]).toBe('delete_wifi_broadcast');
});

it('says when the match is poor, and lists categories that work as filters', async () => {
  for (const query of ['xyzzy', 'book me a flight to Rome', '帮我订一张机票']) {
    expect(await search(query)).toMatchObject({
      note: expect.stringContaining('No tool matches well'),
      categories: expect.arrayContaining(['wifi', 'devices']),
    });
  }
  for (const category of (await search('xyzzy')).categories) {
    expect((await call('list_tools', { category })).count).toBeGreaterThan(0);
  }
  expect(Object.keys(await search('reboot the lobby AP'))).toEqual(['count', 'data']);
  expect((await home.run(['tools', 'search', 'xyzzy', '-o', 'table'])).stderr).toContain('wifi');
});

it('names a good match that is withheld, with the reason', async () => {
  const viewer = openCaller(home, { env: { [LOCAL_ROLE.name]: 'viewer' } }).call;
  const { withheld } = await viewer('search_tools', { query: 'reboot the lobby AP' });
  expect(withheld[0]).toEqual({ name: 'restart_device', reason: expect.stringContaining('role') });

  const model = openCaller(home, { caller: { channel: 'stdio' } }).call;
  const found = await model('search_tools', { query: 'move the store to PostgreSQL' });
  expect(namesIn(found)).not.toContain('migrate_store');
  expect(found.withheld[0]).toEqual({
    name: 'migrate_store',
    reason: expect.stringContaining('command line only'),
    command: 'unifi store migrate',
  });
});

it('puts each tool first for its own name, with its arguments explained', async () => {
  for (const { name, inputSchema, controls } of catalogue()) {
    const result = await search(name);
    expect(result.data[0].name).toBe(name);
    expect(result.data[0].input_schema.required).toEqual(inputSchema.required);
    const unexplained = Object.entries(result.data[0].input_schema.properties)
      .filter(([argument]) => !controls[argument] && inputSchema.properties[argument].description)
      .filter(([, { description }]) => !description);
    expect(unexplained, name).toEqual([]);
    expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThanOrEqual(4000);
  }
});

it('answers any words within 4,000 bytes', async () => {
  const word = fc.oneof(fc.string(), fc.constantFrom('list', 'update', 'constructor', '__proto__'));
  await fc.assert(
    fc.asyncProperty(fc.array(word), async (words) => {
      const result = await search(`${words.join(' ')}?`, { limit: 500 });
      expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThanOrEqual(4000);
    }),
    { seed: 1 },
  );
});

it('filters, and refuses a filter that is mistyped', async () => {
  const { data } = await search('list', { category: 'discovery' });
  const ours = catalogue().filter(({ module }) => module === 'discovery');
  expect(data.length).toBeGreaterThan(0);
  expect(namesIn({ data: ours })).toEqual(expect.arrayContaining(namesIn({ data })));
  await expect(search('list', { category: 'devics' })).rejects.toMatchObject({
    code: 'not_found',
    hint: expect.stringContaining('devices'),
  });
});

it('shows a model the filters, and the counts by tag', async () => {
  const mcp = await connectStdio(home);
  const { tools } = await mcp.client.listTools();
  const { properties } = tools.find(({ name }) => name === 'search_tools').inputSchema;
  expect(Object.keys(properties)).toEqual(['query', 'category', 'module', 'tier', 'server']);
  const stats = await mcp.ok('call_read_tool', { tool: 'get_tool_stats' });
  expect(stats.by_tag.firmware).toBeGreaterThan(1);
});

it('finds and counts only what the caller may use', async () => {
  const viewer = openCaller(home, { env: { [LOCAL_ROLE.name]: 'viewer' } }).call;
  const found = await viewer('search_tools', { query: 'register_controller' });
  expect(new Set(found.data.map(({ tier }) => tier))).toEqual(new Set(['read']));
  expect(Object.keys((await viewer('get_tool_stats')).by_tier)).toEqual(['read']);
});

it('counts every tool once by server, module, category and tier', async () => {
  const { total, by_server, by_module, by_category, by_tier } = await home.ok('tools stats');
  expect(total).toBe(catalogue().length);
  expect([by_server, by_module, by_category, by_tier].map(sum)).toEqual(Array(4).fill(total));
  expect(catalogue().filter(({ category, tags }) => !category || tags.length === 0)).toEqual([]);
});

it.each([
  ['readFile', '', 'files'],
  ['run_query', 'Runs SQL.', 'database'],
  ['fetch', 'Saves a page to a file.', 'web'],
  ['profile', 'Reports on a person.', 'uncategorized'],
])('files the upstream tool %s by its words', (name, description, category) => {
  expect(upstreamCategoryOf({ name, description })).toBe(category);
});
