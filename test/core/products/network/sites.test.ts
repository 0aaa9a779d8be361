import { describe, expect, it } from 'vitest';
import { adminsOf } from '../../../../src/simulator/console/classic/admins.ts';
import { everyWay, refusal, sharedFleet, WAYS } from './classic/support.ts';

const sites = [{ name: 'Head' }, { name: 'Shop' }, { name: 'Depot' }];
const fleet = sharedFleet(everyWay({}, [{ name: 'multi', kind: 'self-hosted', sites }]));
const { apply, preview } = fleet;
const MULTI = { controller: 'multi' };
const SHOP = { ...MULTI, site_id: 'Shop' };
const held = () => fleet.sim.console('multi').sites;
const listed = async () => (await fleet.call('list_sites', MULTI)).data.map(({ name }) => name);
const undo = ({ call_id }) => apply('undo', { call_id });

it.each(WAYS.filter(({ name }) => name !== 'hosted'))(
  'sends nothing through $way, where UniFi OS owns sites and admins',
  async ({ at, name }) => {
    const email = 'helpdesk@msp.example';
    for (const [tool, input] of [
      ['create_site', { name: 'New' }],
      ['rename_site', { name: 'New' }],
      ['delete_site', {}],
      ['invite_admin', { email }],
      ['set_admin_role', { email, role: 'admin' }],
      ['remove_admin', { email }],
    ]) {
      expect(await refusal(apply(tool, { ...at, ...input }))).toMatchObject({
        code: 'unsupported',
        message: expect.stringContaining('UniFi OS owns'),
      });
    }
    expect(fleet.commands(name)).toEqual([]);
  },
);

describe('sites', () => {
  it('can be used at once and are forgotten when deleted, though the list lags', async () => {
    fleet.sim.console('multi').faults.siteListLagMs = 300;
    const fern = { ...MULTI, site_id: 'Fern' };
    await apply('create_site', { ...MULTI, name: 'Fern' });
    await apply('label_site', { ...fern, labels: { customer: 'fern' } });
    expect(await listed()).toContain('Fern');
    expect(await apply('create_site', { ...MULTI, name: 'fern' })).toMatchObject({
      changed: false,
    });

    await apply('delete_site', fern);
    expect(await listed()).not.toContain('Fern');
    expect(JSON.stringify(await fleet.call('fleet_health', MULTI))).not.toContain('Fern');
  });

  it('are renamed, and renamed back by undo', async () => {
    const renamed = await apply('rename_site', { ...SHOP, name: 'Store' });
    expect(await fleet.call('list_devices', { ...MULTI, site_id: 'Store' })).toMatchObject({
      count: 4,
    });
    await undo(renamed);
    expect(held()[1].name).toBe('Shop');
  });

  it('are deleted by undo only while they have no devices', async () => {
    const created = await apply('create_site', { ...MULTI, name: 'Kiosk' });
    const moved = await apply('move_device', { ...SHOP, device_id: 'Lobby AP', to: 'Kiosk' });
    expect(held().at(-1).devices).toMatchObject([{ name: 'Lobby AP' }]);
    expect((await refusal(undo(created))).message).toContain('has devices');
    await undo(moved);
    expect(held()[1].devices).toHaveLength(4);
    await undo(created);
    expect(await listed()).toEqual(['Head', 'Shop', 'Depot']);
  });

  it('name the devices that a deletion takes, and the default site stays', async () => {
    const { warnings } = await preview('delete_site', SHOP);
    expect(warnings[0]).toMatch(/deletes its devices too: Gateway, Core switch/);
    const error = await refusal(preview('delete_site', { ...MULTI, site_id: 'Head' }));
    expect(error.code).toBe('invalid_input');
  });

  it('take no second gateway, and no device from another controller', async () => {
    const move = (input) => refusal(preview('move_device', { ...SHOP, ...input }));
    expect((await move({ device_id: 'Gateway', to: 'Depot' })).code).toBe('invalid_input');
    expect((await move({ device_id: 'Lobby AP', to: 'keyed' })).code).toBe('not_found');
  });
});

describe('admins', () => {
  const admin = (email) => adminsOf(fleet.sim.console('multi')).find((one) => one.email === email);
  const roles = (email) => admin(email)?.roles.map(({ site_desc, role }) => `${site_desc} ${role}`);

  it('are invited once, given roles site by site, and put back by undo', async () => {
    const email = 'sam@msp.example';
    const invited = await apply('invite_admin', { ...SHOP, email });
    const granted = await apply('invite_admin', { ...MULTI, site_id: 'Depot', email });
    const promoted = await apply('set_admin_role', { ...SHOP, email, role: 'admin' });
    expect(fleet.commands('multi').map(({ cmd }) => cmd)).toEqual([
      'invite-admin',
      'grant-admin',
      'update-admin',
    ]);
    expect(roles(email)).toEqual(['Shop admin', 'Depot readonly']);
    expect((await refusal(undo(invited))).code).toBe('conflict');
    for (const change of [promoted, granted, invited]) await undo(change);
    expect(admin(email)).toBeUndefined();
  });

  it('are removed from one site, and are then not found there', async () => {
    const email = 'helpdesk@msp.example';
    const removed = await apply('remove_admin', { ...SHOP, email: 'HelpDesk@msp.example' });
    expect(removed.verification.status).toBe('verified');
    expect(roles(email)).toEqual(['Head readonly', 'Depot readonly']);
    expect((await refusal(apply('remove_admin', { ...SHOP, email }))).code).toBe('not_found');
    await undo(removed);
    expect(roles(email)).toContain('Shop readonly');
  });

  it('are not mistaken for one with a similar address', async () => {
    const error = await refusal(
      preview('remove_admin', { ...SHOP, email: 'help.desk@msp.example' }),
    );
    expect(error.code).toBe('not_found');
  });

  it('need a flag if super, and are never our own login', async () => {
    const email = 'boss@msp.example';
    await apply('invite_admin', { ...SHOP, email });
    admin(email).is_super = true;
    expect((await refusal(apply('remove_admin', { ...SHOP, email }))).hint).toContain(
      '--super-admin',
    );
    await apply('remove_admin', { ...SHOP, email, super_admin: true });
    expect(admin(email)).toBeUndefined();
    const own = { ...SHOP, email: 'fleet-admin', super_admin: true };
    expect((await refusal(apply('remove_admin', own))).message).toContain('login that is stored');
  });

  it('cannot be invited without a mail server', async () => {
    fleet.sim.console('multi').faults.noMail = true;
    const error = await refusal(apply('invite_admin', { ...SHOP, email: 'kim@msp.example' }));
    expect(error.hint).toContain('mail server');
  });
});
