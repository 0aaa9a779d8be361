import fc from 'fast-check';
import { beforeEach, expect, it } from 'vitest';
import { Topology } from '../../../../src/core/unifi/topology.ts';
import { openSite } from './support.ts';

const site = await openSite();
const { call, home, device, offline } = site;
beforeEach(site.reset);

it('prints a tree, with each fault where it is', async () => {
  offline('Dock switch', 'Office AP', 'Warehouse AP');
  device('Lobby AP', { cable: { speedMbps: 100 } });
  expect((await home.run('site topology')).stdout.split('\n')).toEqual([
    'Gateway  UDM Pro',
    '└─ Core switch  USW Pro 24 PoE, port 1, 1000 Mbit/s',
    '   ├─ Lobby AP  U6 Pro, port 1, 100 Mbit/s  [slow-uplink]',
    '   └─ Dock switch  USW Pro 24 PoE, port 2  [device-offline]',
    '      ├─ Office AP  U6 Pro, port 1  [offline]',
    '      └─ Warehouse AP  U6 Pro, port 2  [offline]',
    '',
  ]);
});

it('stops marking a finding once it is accepted', async () => {
  device('Warehouse AP', { cable: { errors: 9000 } });
  const marked = async () =>
    (await call('get_site_topology')).data.filter(({ faults }) => faults.length > 0);
  const accept = (check) =>
    call('accept_finding', { check, until: '7d', reason: 'Replaced', confirm: true });
  expect(await marked()).toMatchObject([
    { name: 'Warehouse AP', faults: [{ check: 'bad-cable' }] },
  ]);
  await accept('bad-cable');
  expect(await marked()).toEqual([]);
  await expect(accept('weak-signal')).rejects.toThrow(/about the client .* cannot be accepted/);
});

it('keeps a name as text in both diagram languages', async () => {
  device('Lobby AP', { name: 'Café "A"]\n<b>#1; \\N &lt;`x`\\' });
  const lineOf = async (language) => {
    const { diagram } = await call('get_site_topology', { diagram: language });
    return diagram
      .split('\n')
      .find((line) => line.includes('Café'))
      .trim();
  };
  expect(await lineOf('mermaid')).toBe(
    'd2["Café #34;A#34;#93; #60;b#62;#35;1#59; #92;N #38;lt#59;#96;x#96;#92;<br>U6 Pro"]',
  );
  expect(await lineOf('dot')).toBe(
    String.raw`d2 [label="Café \"A\"] <b>#1; \\N &amp;lt;${'`x`'}\\\nU6 Pro"];`,
  );
});

it('lists each device once, and gives each offline one a single cause, however they are wired', () => {
  // An uplink may be any device, itself, or one that the controller does not list.
  const sites = fc.array(fc.tuple(fc.nat(10), fc.boolean()), { maxLength: 10 });
  const holds = (rows) => {
    const devices = rows.map(([uplink, down], at) => ({
      macAddress: `m${at}`,
      uplinkMacAddress: `m${uplink}`,
      down,
    }));
    const topology = new Topology(devices);
    const macs = (some) => some.map(({ macAddress }) => macAddress).sort();
    expect(macs(topology.depthFirst().map(({ device }) => device))).toEqual(macs(devices));

    const down = devices.filter((one) => one.down);
    const outages = topology.outages(down);
    expect(macs(outages.flatMap(({ cause, behind }) => [cause, ...behind]))).toEqual(macs(down));
    for (const { cause, behind } of outages) {
      expect(topology.dependants(cause)).toEqual(expect.arrayContaining(behind));
    }
  };
  fc.assert(fc.property(sites, holds), { seed: 20, numRuns: 300 });
});
