import { expect, it } from 'vitest';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { watch } from './support.ts';

const watching = async (consoles, ops?) => {
  const fleet = await watch(await startFleet({ consoles }), ops);
  await fleet.check();
  return fleet;
};
const labelled = (name) => ({ name, labels: { customer: name } });

it('says which customer is down, since when and what to run, and then that it is back', async () => {
  const { sim, receiver, minutes, call, addChannel } = await watching([
    labelled('office'),
    labelled('shop'),
  ]);
  await addChannel('pager', { type: 'pagerduty', key: 'R'.repeat(32) });
  await sim.kill('office');
  const failedAt = Date.now();
  await minutes(2);
  expect((await call('list_alerts')).count).toBe(0);
  await minutes(2);
  const [down, ...others] = receiver.at('/ops');
  expect(others).toEqual([]);
  expect(down).toMatchObject({ status: 'firing', kind: 'down', title: 'office: down' });
  expect(down.lines).toEqual([
    expect.stringMatching(/connection was refused\. Since \d{4}-\d\d-\d\d \d\d:\d\d UTC\.$/),
    'Next: unifi doctor office',
  ]);
  expect(Date.parse(down.alerts[0].since) - failedAt).toBeLessThan(30_000);
  expect((await call('list_alerts')).data).toMatchObject([{ name: 'office', state: 'open' }]);

  await sim.revive('office');
  await minutes(2);
  expect(receiver.at('/ops').slice(1)).toMatchObject([
    { title: 'Resolved: office: down', incident_id: down.incident_id, still_open: 0 },
  ]);
  const [trigger, resolve] = receiver.at('/pager');
  expect(trigger).toMatchObject({ event_action: 'trigger', payload: { severity: 'critical' } });
  expect(resolve).toMatchObject({ event_action: 'resolve', dedup_key: trigger.dedup_key });
  expect((await call('list_alerts')).count).toBe(0);
  expect((await call('list_alerts', { since: '1d' })).data).toMatchObject([{ state: 'resolved' }]);
});

it('sends one message for a controller with 150 sites, and tells a customer only of theirs', async () => {
  const sites = Array.from({ length: 150 }, (_, index) => ({ name: `Shop ${index}`, clients: 0 }));
  const fleet = await watching([{ name: 'hosted', kind: 'self-hosted', sites }]);
  const { sim, receiver, minutes, apply, addChannel } = fleet;
  const labels = { customer: 'seven' };
  await apply('label_site', { controller: 'hosted', site_id: 'Shop 7', labels });
  await addChannel('seven', { labels });
  await sim.kill('hosted');
  await minutes(4);
  expect(receiver.at('/ops')).toMatchObject([
    {
      title: 'hosted: 150 sites are down',
      lines: [expect.stringContaining('and 149 others'), 'Next: unifi doctor hosted'],
    },
  ]);
  expect(receiver.titles('/seven')).toEqual(['Shop 7: down']);
  const told = JSON.stringify(receiver.at('/seven'));
  expect([...new Set(told.match(/Shop \d+|\d+ (sites|others)/g))]).toEqual(['Shop 7']);
  const { token } = await apply('create_api_token', {
    name: 'desk',
    role: 'viewer',
    controller_labels: labels,
  });
  const { call } = openCaller(fleet.home, { env: { UNIFI_TOKEN: token } });
  expect(await call('list_alerts')).toMatchObject({ total: 1, data: [{ site: 'Shop 7' }] });
});

it('sends one message when no controller answers, and resolves the incident with the last', async () => {
  const names = ['one', 'two', 'three', 'slow'];
  const { sim, receiver, check, skip, send, addChannel } = await watching(names.map(labelled));
  await addChannel('pager', { type: 'pagerduty', key: 'R'.repeat(32) });
  const inTurn = async (some) => {
    for (const name of some) {
      await check([name]);
      await send();
      skip(60 / some.length);
    }
  };
  for (const name of names) await sim.kill(name);
  await inTurn(names);
  for (let round = 0; round < 2; round++) await inTurn(names.slice(0, 3));
  for (let round = 0; round < 7; round++) await inTurn(round === 0 ? names.slice(0, 3) : names);
  expect(receiver.titles()).toEqual(['3 sites are down']);
  expect(receiver.at('/ops')[0].lines[0]).toContain("the worker's own connection");

  const actions = () => receiver.at('/pager').map(({ event_action }) => event_action);
  for (const name of names.slice(0, 3)) await sim.revive(name);
  for (let round = 0; round < 3; round++) await inTurn(names);
  expect(receiver.at('/ops').slice(1)).toMatchObject([{ count: 3, still_open: 1 }]);
  expect(receiver.at('/ops')[1].lines.at(-1)).toBe('Still open: slow.');
  expect(actions()).toEqual(['trigger']);
  await sim.revive('slow');
  for (let round = 0; round < 3; round++) await inTurn(names);
  expect(actions()).toEqual(['trigger', 'resolve']);
});

it('goes quiet about a flapping site until it is steady', async () => {
  const { sim, receiver, minutes } = await watching([{ name: 'office' }]);
  for (let flap = 0; flap < 5; flap++) {
    for (const state of ['OFFLINE', 'ONLINE']) {
      sim.device('office', 'Lobby AP').state = state;
      await minutes(2);
    }
  }
  const statuses = () => receiver.at('/ops').map(({ status }) => status);
  expect(statuses()).toEqual(['firing', 'resolved', 'firing', 'resolved', 'firing']);
  expect(receiver.at('/ops')[4].lines[0]).toContain('Flapping');
  await minutes(16);
  expect(statuses().slice(5)).toEqual(['resolved']);
});

it('honours a mute, even one set while the alert waits, and repeats a fault that lasts', async () => {
  const fleet = await watching([{ name: 'office' }], { repeat_seconds: '3m' });
  const { sim, receiver, minutes, check, apply } = fleet;
  const mute = (more) =>
    apply('mute_site', { site_id: 'office', until: '1h', reason: 'Works', ...more });
  sim.device('office', 'Lobby AP').state = 'OFFLINE';
  await check();
  await mute({ device: 'Lobby AP' });
  await minutes(3);
  expect(receiver.titles()).toEqual([]);
  await apply('unmute_site', { site_id: 'office' });
  await minutes(6);
  expect(receiver.titles()).toEqual(['office: degraded', 'Still open: office: degraded']);
  await mute();
  await sim.kill('office');
  await minutes(5);
  expect(receiver.titles()).toHaveLength(2);
});

it('routes by kind, tells a new channel what is open, and closes what loses its controller', async () => {
  const { receiver, minutes, addChannel, apply, send, tidy, skip } = await watching([
    { name: 'depot', offline: 1 },
  ]);
  await minutes(2);
  await addChannel('late');
  await addChannel('outages', { on: ['down'] });
  await minutes(2);
  await apply('remove_controller', { name: 'depot' });
  await tidy();
  skip(120);
  await send();
  const expected = ['depot: degraded', 'Resolved: depot: degraded'];
  expect(['/ops', '/late', '/outages'].map(receiver.titles)).toEqual([expected, expected, []]);
});

it('tells once of a site that two routes reach, with a command that works', async () => {
  const { sim, home, receiver, check, minutes } = await watch(
    await startFleet({
      accounts: [{ name: 'cloud', consoles: ['office', { name: 'Corner Shop', offline: 1 }] }],
      consoles: [{ name: 'office' }],
    }),
  );
  await check();
  await minutes(2);
  const command = 'fleet health --controller cloud --console "Corner Shop" --fresh';
  expect(receiver.at('/ops')[0].lines.at(-1)).toBe(`Next: unifi ${command}`);
  const words = command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
  expect((await home.json(words)).body.data).toMatchObject([{ health: 'degraded' }]);

  for (const state of ['OFFLINE', 'ONLINE']) {
    sim.device('office', 'Lobby AP').state = state;
    await minutes(2);
  }
  expect(receiver.titles().slice(1)).toEqual(['office: degraded', 'Resolved: office: degraded']);
});

it('tells of a second loss of every controller, though one never came back from the first', async () => {
  const names = ['one', 'two', 'gone'];
  const { sim, receiver, minutes } = await watching(names.map(labelled));
  for (const name of names) await sim.kill(name);
  await minutes(5);
  for (const name of ['one', 'two']) await sim.revive(name);
  await minutes(2);
  for (const name of ['one', 'two']) await sim.kill(name);
  await minutes(5);
  expect(receiver.titles()).toEqual([
    '3 sites are down',
    'Resolved: 2 sites are down',
    '2 sites are down',
  ]);
});

it('tells of each new fault at a degraded site, and damps only the one that flaps', async () => {
  const { sim, receiver, minutes } = await watching([{ name: 'office', devices: 5 }]);
  const after = async (device, state) => {
    const before = receiver.titles().length;
    sim.device('office', device).state = state;
    await minutes(2);
    return receiver.titles().slice(before);
  };
  const [worse, better] = [['office: degraded further'], ['Resolved: office: degraded further']];
  expect(await after('Lobby AP', 'OFFLINE')).toEqual(['office: degraded']);
  const flaps = [];
  for (let flap = 0; flap < 5; flap++) {
    for (const state of ['OFFLINE', 'ONLINE']) flaps.push(await after('Dock switch', state));
  }
  expect(flaps).toEqual([worse, better, worse, better, worse, [], [], [], [], []]);
  expect(await after('Core switch', 'OFFLINE')).toEqual(worse);
  expect(receiver.at('/ops').at(-1).lines[0]).toContain('Core switch');
  expect(await after('Core switch', 'ONLINE')).toEqual(better);
});

it('tells once by two routes of a device that joins an offline one', async () => {
  const { sim, receiver, minutes } = await watch(
    await startFleet({
      accounts: [{ name: 'cloud', consoles: ['office'] }],
      consoles: [{ name: 'office', devices: 5 }],
    }),
  );
  for (const device of ['Lobby AP', 'Dock switch']) {
    sim.device('office', device).state = 'OFFLINE';
    await minutes(2);
  }
  expect(receiver.titles()).toEqual(['office: degraded', 'office: degraded further']);
});

it('tells of the last WAN when the backup is down already', async () => {
  const { sim, receiver, minutes } = await watching([{ name: 'office', wan: 'dual' }]);
  for (const line of sim.site('office').uplinks.toReversed()) {
    line.up = false;
    await minutes(2);
  }
  expect(receiver.titles()).toEqual(['office: degraded', 'office: degraded further']);
  expect(receiver.at('/ops')[1].lines[0]).toContain('No internet connection');
});

it('tells a channel that is narrowed nothing more of other customers', async () => {
  const fleet = await watching(['acme', 'rival', 'third'].map(labelled));
  const { sim, receiver, minutes, apply, addChannel } = fleet;
  const pagerduty = { type: 'pagerduty', key: 'R'.repeat(32) };
  await addChannel('away');
  await addChannel('pager', pagerduty);
  await addChannel('other-pager', pagerduty);
  await addChannel('rival', { labels: { customer: 'rival' } });
  await addChannel('third', { labels: { customer: 'third' } });
  receiver.answer = ({ path }) => (path === '/away' ? 503 : 200);
  for (const { name } of sim.controllers) await sim.kill(name);
  await minutes(5);
  for (const name of ['ops', 'away', 'pager'])
    await apply('update_alert_channel', { name, labels: { customer: 'acme' } });
  await apply('update_alert_channel', { name: 'other-pager', labels: { customer: 'new' } });
  await apply('label_site', { controller: 'rival', site_id: 'default', labels: { customer: 'x' } });
  receiver.answer = () => 200;
  await sim.revive('acme');
  await minutes(2);
  await sim.revive('rival');
  await apply('remove_controller', { name: 'third' });
  await minutes(2);

  expect(receiver.titles()).toEqual(['3 sites are down', 'Resolved: acme: down']);
  expect(receiver.titles('/away')).toEqual(['acme: down', 'Resolved: acme: down']);
  const told = JSON.stringify([receiver.at('/ops').slice(1), receiver.at('/away')]);
  expect(told).not.toMatch(/rival|third|own connection|covers|"still_open":[23]/);
  expect(receiver.titles('/rival')).toEqual(['rival: down']);
  expect(receiver.titles('/third')).toEqual(['third: down', 'Resolved: third: down']);
  for (const path of ['/pager', '/other-pager'])
    expect(receiver.at(path).at(-1).event_action).toBe('resolve');
});
