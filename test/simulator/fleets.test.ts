import fc from 'fast-check';
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openDemo } from '../../src/simulator/demo.ts';
import { demoFleet, sizedFleet, startSimulator } from '../../src/simulator/index.ts';
import { buildFleet } from '../../src/simulator/state/build.ts';
import { CLASSIC, logIn, send, simulate } from './http.ts';

describe('a fleet', () => {
  it('depends on its seed alone', () => {
    const build = (seed) => buildFleet({ ...demoFleet(), seed, now: 0 });
    expect(build(1)).toEqual(build(1));
    expect(build(1).consoles[0].mac).not.toBe(build(2).consoles[0].mac);
  });

  it('has the size asked for, with no MAC twice and one default site id', () => {
    const upTo = (max) => fc.integer({ min: 1, max });
    const sizes = { controllers: upTo(20), sites: upTo(3), devices: upTo(30), clients: upTo(30) };
    fc.assert(
      fc.property(fc.record(sizes), fc.nat(20), (size, hanging) => {
        const { consoles } = buildFleet(sizedFleet({ ...size, hanging }));
        const sites = consoles.flatMap((console) => console.sites);
        const macs = sites.flatMap((site) => [...site.devices, ...site.clients].map((x) => x.mac));
        expect(new Set(macs).size).toBe(
          size.controllers * size.sites * (size.devices + size.clients),
        );
        expect(new Set(consoles.map((console) => console.sites[0].id)).size).toBe(1);
        const hung = consoles.filter(({ faults }) => faults.hang);
        expect(hung).toHaveLength(Math.min(hanging, size.controllers));
      }),
      { numRuns: 25 },
    );
  });

  it('gives each controller a port and the credential of its kind', async () => {
    const { controllers } = await simulate(sizedFleet({ controllers: 90, kind: 'mixed' }));
    expect(new Set(controllers.map(({ url }) => url)).size).toBe(90);
    expect(controllers.filter((row) => row.api_key && !row.password)).toHaveLength(30);
    expect(controllers.filter((row) => row.password && !row.api_key)).toHaveLength(60);
  });

  it('keeps only the latest requests', async () => {
    const simulator = await simulate({ consoles: [{ name: 'a' }], logLimit: 2 });
    for (const path of ['/1', '/2', '/3']) await send(simulator.controller('a'), path);
    expect(simulator.requests.map(({ path }) => path)).toEqual(['/2', '/3']);
  });

  it.each([
    [{ consoles: [{ name: 'a' }, { name: 'a' }] }, /twice: a/],
    [{ accounts: [{ name: 'cloud', consoles: ['b'] }] }, /lacks: b/],
    [{ consoles: [{ name: 'a', offline: ['Roof AP'] }] }, /lacks: Roof AP/],
  ])('names the mistake in %j', async (spec, message) => {
    await expect(startSimulator(spec)).rejects.toThrow(message);
  });
});

describe('the demo', () => {
  function scratch() {
    const parent = mkdtempSync(join(tmpdir(), 'unifi-demo-'));
    onTestFinished(() => rmSync(parent, { recursive: true }));
    return join(parent, 'demo');
  }

  async function open(directory) {
    const demo = await openDemo(directory);
    onTestFinished(demo.close);
    const row = demo.controllers.find(({ name }) => name === 'tern-freight');
    const { host, port } = demo.addressOverride(new URL(row.url).hostname);
    const dialled = { ...row, url: `https://${host}:${port}` };
    const read = (cookie) => send(dialled, `${CLASSIC}/self/sites`, { headers: { cookie } });
    return { ...demo, logIn: () => logIn(dialled), read };
  }

  it('agrees with itself and loses no change when opened many times at once', async () => {
    const directory = scratch();
    const demos = await Promise.all(Array.from({ length: 8 }, () => open(directory)));
    for (const demo of demos) expect(demo.controllers).toEqual(demos[0].controllers);
    const logins = await Promise.all(demos.map((demo) => demo.logIn()));
    for (const demo of [demos[0], await open(directory)]) {
      for (const { cookie } of logins) {
        const { status, fingerprint } = await demo.read(cookie);
        expect([status, fingerprint]).toEqual([200, demos[0].controllers[0].fingerprint]);
      }
    }
    expect(demos[0].addressOverride('api.ui.com')).toBeUndefined();
  });

  it('keeps its files private', async () => {
    const directory = scratch();
    await (await open(directory)).logIn();
    const paths = [directory, ...readdirSync(directory).map((name) => join(directory, name))];
    expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600, 0o600]);
  });

  it.each([
    ['deleted', (directory) => rmSync(directory, { recursive: true })],
    ['damaged', (directory) => writeFileSync(join(directory, 'fleet.json'), '{"edi')],
  ])('starts over when its state is %s', async (_, spoil) => {
    const directory = scratch();
    const { cookie } = await (await open(directory)).logIn();
    spoil(directory);
    const again = await open(directory);
    expect((await again.read(cookie)).status).toBe(401);
    expect((await again.read((await again.logIn()).cookie)).status).toBe(200);
  });
});
