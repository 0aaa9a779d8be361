import { expect, it } from 'vitest';
import { UNLIMITED } from '../../../src/core/auth/principal.ts';
import { Settings } from '../../../src/core/platform/settings/settings.ts';
import { mayUse } from '../../../src/core/tool/authorise.ts';
import { catalogue } from '../../../src/core/tool/catalogue.ts';
import { startFleet } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';

const { home } = await startFleet({
  accounts: [{ name: 'cloud', consoles: [{ name: 'shop' }] }],
  consoles: [{ name: 'office', auth: 'both', applications: ['network', 'protect'] }],
});
const MODULES = [...new Set(catalogue().map(({ module }) => module))];

const holder = (scope) => ({
  id: 't',
  name: 't',
  role: 'admin',
  scope: { ...UNLIMITED, ...scope },
});
const as = (scope) => openCaller(home, { caller: { identify: async () => holder(scope) } }).call;
function usable(scope) {
  const standing = { principal: holder(scope), channel: 'cli', settings: new Settings({}) };
  return catalogue().filter((tool) => mayUse(tool, standing));
}

it.each(MODULES)('denying %s covers its tools, and the commands of that name', (denied) => {
  const word = denied.replace(/s$/, '').replace('_', '-');
  const named = usable({ denyModules: [denied] }).filter(
    ({ module, command }) => module === denied || command?.split(' ')[0] === word,
  );
  expect(named.map(({ name }) => name)).toEqual([]);
});

it.each(MODULES)('allowing %s allows no other module', (allowed) => {
  const modules = usable({ allowModules: [allowed] }).map(({ module }) => module);
  const everyones = ['controller_selection', 'server', 'discovery', 'approvals'];
  expect(modules.filter((module) => ![allowed, ...everyones].includes(module))).toEqual([]);
});

it('denying network keeps an SSID from every route, and leaves Protect', async () => {
  const office = { controller: 'office' };
  const listed = () => as({})('list_wifi_broadcasts', office);
  const before = await listed();
  const [{ id }] = before.data;
  const limited = as({ denyModules: ['net*'] });
  const path = `api/s/default/rest/wlanconf/${id}`;
  for (const [tool, input] of [
    ['delete_wifi_broadcast', { ...office, broadcast_id: id }],
    ['api_delete', { ...office, path }],
    ['connector_network_delete', { controller: 'cloud', console_id: 'shop', path }],
    ['fleet_rotate_wifi', {}],
    ['fleet_fanout', { tool: 'list_wifi_broadcasts' }],
  ]) {
    const refusal = limited(tool, input, { controls: { confirm: true } });
    await expect(refusal, tool).rejects.toMatchObject({ code: 'forbidden' });
  }
  expect(await listed()).toEqual(before);
  const cameras = { ...office, path: 'proxy/protect/integration/v1/cameras' };
  expect((await limited('api_get', cameras)).count).toBeGreaterThan(0);
});

it.each([
  ['protect', { controller: 'office', path: 'proxy/protect/integration/v1/cameras' }],
  ['innerspace', { controller: 'office', path: '/proxy/innerspace/integration/v1/project' }],
  ['integration_api', { controller: 'office', path: 'integration/v1/sites' }],
  ['connector', { controller: 'cloud', console_id: 'shop', path: 'integration/v1/sites' }],
])('denying %s covers a raw request that goes there', async (denied, input) => {
  await expect(as({ denyModules: [denied] })('api_get', input)).rejects.toMatchObject({
    code: 'forbidden',
    message: expect.stringContaining(denied),
  });
});

it('a pattern leaves the tools that a caller needs to find its way', () => {
  expect(usable({ denyModules: ['*'] }).map(({ name }) => name)).toContain('search_tools');
});
