// What the simulator refuses, and how it answers, as each release of Network.
import { describe, expect, test } from 'vitest';
import { deriveSimulatorSchemas } from '../../scripts/derive-simulator-schemas.js';
import { RELEASES, SCHEMAS } from '../../src/simulator/console/network/releases/derived.ts';
import {
  networksOf,
  wifiOf,
  withoutZones,
  zoneNamed,
} from '../../src/simulator/state/configuration.ts';
import { policiesOf } from '../../src/simulator/state/firewall.ts';
import { haveSpecs, networkReleases } from '../support/specs.ts';
import { INTEGRATION, send, simulate } from './http.ts';

async function running(networkVersion, contents = {}) {
  const simulator = await simulate({ consoles: [{ name: 'a', networkVersion, ...contents }] });
  const site = simulator.site('a');
  const ask = (method, path, body?) =>
    send(simulator.controller('a'), `${INTEGRATION}/sites${path && `/${site.id}${path}`}`, {
      method,
      body,
    });
  return { site, ask };
}

/** A copy, without what the console itself decides. JSON leaves out what is undefined. */
const asBody = (thing) =>
  structuredClone({ ...thing, id: undefined, metadata: undefined, default: undefined });

test.skipIf(!haveSpecs)('its schemas are those that the specs give today', () => {
  expect({ schemas: SCHEMAS, releases: RELEASES }).toEqual(
    deriveSimulatorSchemas(networkReleases()),
  );
});

test.each([
  ['/hotspot/vouchers', '9.0.114', '9.1.120'],
  ['/networks', '9.5.21', '10.0.162'],
  ['/dns/policies', '10.1.67', '10.1.68'],
  ['/switching/lags', '10.2.77', '10.2.78'],
])('%s is absent on %s and there on %s', async (path, before, since) => {
  expect((await (await running(before)).ask('GET', path)).status).toBe(404);
  expect((await (await running(since)).ask('GET', path)).status).toBe(200);
});

test('a reply has only what its release has, as that release spells it', async () => {
  const first = async (version, path) =>
    (await (await running(version)).ask('GET', path)).body.data[0];
  expect(Object.keys(await first('9.0.99', ''))).toEqual(['id', 'name']);
  expect((await first('10.0.162', '/wifi/broadcasts')).broadcastingFrequenciesGHz).toEqual([
    '5',
    '2.4',
  ]);
  expect(Object.keys((await first('10.1.68', '/firewall/policies')).source)).toEqual([
    'firewallZoneId',
  ]);
});

describe('a write is refused', () => {
  test('with a property that its release lacks', async () => {
    const { site, ask } = await running('10.3.58');
    expect(await ask('POST', '/wifi/broadcasts', asBody(wifiOf(site)[0]))).toMatchObject({
      status: 400,
      body: {
        code: 'api.request.unknown-property',
        message: expect.stringContaining('channel2gLockedTo6'),
      },
    });
  });

  test.each([
    [/fast roaming/, (wifi) => delete wifi.securityConfiguration.fastRoamingEnabled],
    [/network must not be null/, (wifi) => delete wifi.network],
    [/NATIVE/, (wifi, site) => (wifi.network.networkId = networksOf(site)[0].id)],
    [/MLO/, (wifi) => (wifi.mloEnabled = false)],
    [/hideName must not be null/, (wifi) => delete wifi.hideName],
    [/broadcastingFrequenciesGHz\[0\]/, (wifi) => (wifi.broadcastingFrequenciesGHz = [3])],
  ])('for a Wi-Fi network: %s', async (reason, spoil) => {
    const { site, ask } = await running('10.5.66');
    const wifi = asBody(wifiOf(site)[0]);
    expect((await ask('PUT', `/wifi/broadcasts/${wifiOf(site)[0].id}`, wifi)).status).toBe(200);
    spoil(wifi, site);
    expect(await ask('POST', '/wifi/broadcasts', wifi)).toMatchObject({
      status: 400,
      body: { message: expect.stringMatching(reason) },
    });
  });

  test('for a routed network with no zone, with the padding that was read, or with no gateway', async () => {
    const { site, ask } = await running('10.5.66');
    const office = networksOf(site)[1];
    const put = async (body) => (await ask('PUT', `/networks/${office.id}`, body)).body;
    const zoneless = { ...asBody(office), zoneId: undefined };
    expect((await put(zoneless)).code).toBe('api.network.validation.missing-zone-id');
    const dhcpGuarding = { trustedDhcpServerIpAddresses: ['10.20.0.1'] };
    const read = await put({ ...asBody(office), dhcpGuarding });
    expect(read.dhcpGuarding.trustedDhcpServerIpAddresses).toEqual(['10.20.0.1', '', '']);
    expect((await put(asBody(read))).statusCode).toBe(400);
    // A PUT resets what it leaves out.
    expect(await put(asBody(office))).not.toHaveProperty('dhcpGuarding');
    site.devices.shift();
    expect((await put(asBody(office))).message).toMatch(/needs a gateway/);
  });

  test('for return traffic from External, and for any zone route before the site has zones', async () => {
    const { site, ask } = await running('10.5.66');
    const outbound = {
      ...asBody(policiesOf(site)[0]),
      destination: { zoneId: zoneNamed(site, 'External') },
    };
    expect((await ask('POST', '/firewall/policies', outbound)).body.message).toMatch(
      /respond traffic/,
    );
    withoutZones(site);
    expect((await ask('GET', '/firewall/zones')).body.code).toBe(
      'api.firewall.zone-based-firewall-not-configured',
    );
  });
});
