import { expect, it } from 'vitest';
import { storeService } from '../../../../src/core/platform/store/service.ts';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

const FLEET = {
  consoles: [
    { name: 'office', labels: { customer: 'a', region: 'north' } },
    { name: 'hosted', labels: { customer: 'a' }, sites: [{ name: 'School' }, { name: 'Gym' }] },
  ],
};

async function open() {
  const { home } = await startFleet(FLEET);
  const { call, runtime } = openCaller(home);
  const change = (tool, input) => call(tool, { ...input, confirm: true });
  let backups = 0;
  return {
    call,
    change,
    write: async (work) => (await runtime.use(storeService)).write(work),
    issue: async (name, more = {}) => {
      const { token } = await change('create_api_token', { name, role: 'admin', ...more });
      return openCaller(home, { env: { UNIFI_TOKEN: token } }).call;
    },
    backUp: async () => (await home.ok(`store backup --out ${++backups}.db`)).path,
    tokens: async () => {
      const { data } = await call('list_api_tokens');
      return Object.fromEntries(data.map(({ name, role, status }) => [name, `${role} ${status}`]));
    },
  };
}

const sitesSeenBy = async (call) =>
  (await call('fleet_health')).data.map((row) => `${row.controller}/${row.site}`).sort();

it('brings back no role, lifetime or token', async () => {
  const { call, change, write, issue, backUp, tokens } = await open();
  for (const name of ['demoted', 'expired', 'deleted', 'same']) await issue(name);
  const path = await backUp();
  await change('update_api_token_role', { name: 'demoted', role: 'viewer' });
  await write(async (writer) => {
    await writer
      .updateTable('tokens')
      .set({ expires_at: 1 })
      .where('name', '=', 'expired')
      .execute();
    await writer.deleteFrom('tokens').where('name', '=', 'deleted').execute();
  });
  expect(JSON.stringify(await call('restore_store', { path, dry_run: true }))).toContain(
    'demoted keeps its lower role',
  );
  await change('restore_store', { path });
  expect(await tokens()).toEqual({
    demoted: 'viewer active',
    expired: 'admin expired',
    deleted: 'admin revoked',
    same: 'admin active',
  });
});

it('does not revive a revoked token by way of an older backup', async () => {
  const { change, issue, backUp } = await open();
  const older = await backUp();
  const desk = await issue('desk');
  const newer = await backUp();
  await change('revoke_api_token', { name: 'desk' });
  for (const path of [older, newer]) await change('restore_store', { path });
  await expect(desk('list_controllers')).rejects.toMatchObject({ code: 'auth' });
});

it("restores no label that widens a token's reach, and restores the others", async () => {
  const { call, change, issue, backUp } = await open();
  const customer = await issue('a', { controller_labels: { customer: 'a' } });
  // The backup has no row for the gym, which would inherit its controller's label.
  const path = await backUp();
  await change('label_site', { controller: 'hosted', site_id: 'Gym', labels: { customer: 'b' } });
  await change('update_controller', { name: 'office', labels: { customer: 'b', region: 'south' } });
  expect(await sitesSeenBy(customer)).toEqual(['hosted/School']);

  await change('restore_store', { path });
  expect(await sitesSeenBy(customer)).toEqual(['hosted/School']);
  const office = (await call('list_controllers')).data.find(({ name }) => name === 'office');
  expect(office.labels).toEqual({ customer: 'b', region: 'north' });
});

it("brings a removed controller back outside a token's reach", async () => {
  const { call, change, issue, backUp } = await open();
  const customer = await issue('a', { controller_labels: { customer: 'a' } });
  const path = await backUp();
  await change('remove_controller', { name: 'office' });
  await change('restore_store', { path });
  expect(await sitesSeenBy(customer)).toEqual(['hosted/Gym', 'hosted/School']);
  expect(await sitesSeenBy(call)).toContain('office/Default');
});
