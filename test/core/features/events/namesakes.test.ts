import { beforeAll, expect, test } from 'vitest';
import { startFleet } from '../../../support/cli.ts';
import { ADMIN, generic, serveWebhooks } from './support.ts';

let server;

beforeAll(async () => {
  const sites = [
    { name: 'Shop', shortName: 'north', wan: 'down' },
    { name: 'Shop', shortName: 'south' },
  ];
  const { home } = await startFleet({
    consoles: [{ name: 'hosted', auth: 'both', sites }],
    accounts: [{ name: 'cloud', consoles: [{ name: 'hotel' }, { name: 'cafe' }] }],
  });
  await home.ok('fleet wan');
  server = await serveWebhooks(home);
});

test('two sites of one name each have their own uplink series', async () => {
  const text = await (await server.get('/metrics', ADMIN)).text();
  const samples = text.match(/^unifi_wan_up\{controller="hosted".*site="Shop",site_id=".+$/gm);
  expect(samples.map((line) => line.at(-1))).toEqual(['0', '1']);
});

test.each([
  ['on one console', '?controller=hosted&site=north', '?controller=hosted&site=south', {}],
  ['in one account', '?controller=cloud&site=hotel', '?controller=cloud&site=cafe', {}],
  ['that the address leaves open', '', '', { data: { message: 'Another site' } }],
])('two sites %s may use one event id, and a repeat is dropped', async (_, one, other, differs) => {
  const event = generic({ event_id: '1' });
  const deliver = async () => [
    (await server.post(event, { query: one })).status,
    (await server.post({ ...event, ...differs }, { query: other })).status,
  ];
  expect(await deliver()).toEqual(['success', 'success']);
  expect(await deliver()).toEqual(['duplicate', 'duplicate']);
});
