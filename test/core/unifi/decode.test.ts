import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as health from '../../../src/core/unifi/decode/classic-health.ts';
import * as classic from '../../../src/core/unifi/decode/classic.ts';
import * as cloud from '../../../src/core/unifi/decode/cloud.ts';
import * as integration from '../../../src/core/unifi/decode/integration.ts';
import { haveSpecs, readSample } from '../../support/specs.ts';

test('numbers may be strings; what cannot be read is null, never zero', () => {
  const row = { state: '1', uptime: '', last_seen: 'soon', mac: '02-00-5E-10-00-01', name: null };
  expect(classic.classicDevice(row)).toMatchObject({
    state: 'ONLINE',
    uptimeSec: null,
    lastSeenAt: null,
    macAddress: '02:00:5e:10:00:01',
    name: null,
  });
});

test('new states, kinds and fields are kept', () => {
  expect(classic.classicDevice({ state: 42 }).state).toBe('UNKNOWN_42');
  const client = { type: 'SATELLITE', orbit: { km: 550 } };
  expect(integration.integrationClient(client)).toMatchObject({ ...client, macAddress: null });
});

test('counts that one subsystem leaves out are unknown, not low', () => {
  const lan = { subsystem: 'lan', status: 'ok', num_adopted: '2', num_disconnected: 0 };
  expect(health.classicHealth([lan])).toMatchObject({ devicesTotal: 2, wanUp: null });
  const wlan = { subsystem: 'wlan', status: 'warning' };
  expect(health.classicHealth([lan, wlan]).devicesOffline).toBeNull();
});

test('no value in any field makes a decoder throw', () => {
  const fields = `id hostId siteId name type state mac features uplink last_seen assoc_time devices
    reportedState userData meta statistics lastConnectionStateChange uptime_stats status`;
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.double());
  const rows = fc.record(Object.fromEntries(fields.split(/\s+/).map((name) => [name, value])));
  const decoders = Object.values({ ...classic, ...cloud, ...integration });
  fc.assert(
    fc.property(rows, (row) => {
      for (const decode of decoders) expect(decode(row)).toBeDefined();
      expect(health.classicHealth([{ ...row, subsystem: 'wan', status: 'ok' }]).wanUp).toBe(true);
    }),
  );
});

describe.skipIf(!haveSpecs)('published samples', () => {
  const data = (path) => readSample(`${path}.json`).data;

  test('Integration rows lose nothing', () => {
    for (const row of data('network/devices/list_success')) {
      expect(integration.integrationDevice(row)).toMatchObject(row);
    }
    for (const row of data('network/clients/list_success')) {
      expect(integration.integrationClient(row)).toEqual(row);
    }
    const detail = readSample('network/devices/single_device.json');
    expect(integration.integrationDevice(detail).features).toEqual(['accessPoint', 'switching']);
    expect(data('network/sites/list_success').map(integration.integrationSite)).toMatchObject([
      { shortName: 'default', name: 'Default', uuid: expect.stringMatching(/^88f7/) },
    ]);
  });

  test('hosts of each kind', () => {
    const hosts = ['list_success_console', 'list_success_ucore', 'get_network_server'].flatMap(
      (name) => data(`site-manager/hosts/${name}`),
    );
    expect(hosts.map(cloud.cloudHost)).toMatchObject([
      { name: 'example-console', osVersion: '4.3.9', online: null, applications: null },
      { mac: '70:a7:41:97:83:ed', applications: ['network', 'protect', 'access'] },
      { mac: null, online: true, osVersion: null, networkVersion: '8.3.11' },
    ]);
  });

  test('cloud sites and devices', () => {
    expect(cloud.cloudSite(data('site-manager/sites/list_success')[0]).status).toMatchObject({
      site: { shortName: 'default', gatewayMac: 'aa:bb:cc:dd:ee:ff' },
      devicesTotal: 1,
      devicesOffline: 0,
      wanUp: true,
      uplinks: [{ isp: 'Chunghwa Telecom' }],
    });
    const [{ device }] = cloud.cloudDevices(data('site-manager/devices/list_success')[0]);
    expect(device).toMatchObject({ state: 'ONLINE', firmwareUpdatable: false });
  });
});
