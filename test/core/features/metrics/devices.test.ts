import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { classicDevice } from '../../../../src/core/unifi/decode/classic.ts';
import { deviceStatsOf } from '../../../../src/core/unifi/decode/device-stats.ts';
import { ROOT, startFleet } from '../../../support/cli.ts';
import { findProgram } from '../../../support/programs.ts';
import { haveSpecs, readSample } from '../../../support/specs.ts';
import { runSql } from '../../audit/support.ts';
import { ADMIN, serveWebhooks } from '../events/support.ts';

const EXAMPLES = join(ROOT, 'examples/monitoring');
const DETAIL = { UNIFI_METRICS_DETAIL: 'devices, ports, radios' };
const promtool = findProgram('promtool');

let sim, home, server;
const scrape = async (token = ADMIN, from = server) => (await from.get('/metrics', token)).text();
const samples = (text, name, label) =>
  text.split('\n').filter((line) => line.startsWith(`${name}{`) && line.includes(label));
const values = (...query) => samples(...query).map((line) => Number(line.split(' ').at(-1)));

beforeAll(async () => {
  ({ sim, home } = await startFleet({
    consoles: [
      { name: 'office', auth: 'both', labels: { customer: 'alder' } },
      {
        name: 'depot',
        auth: 'both',
        sites: [{ name: 'Dock "A"\\\n' }],
        labels: { customer: 'tern' },
      },
    ],
  }));
  sim.device('depot', 'Lobby AP').state = 'OFFLINE';
  await home.ok('fleet health');
  await home.ok('fleet wan');
  const worker = home.start('worker', { env: DETAIL });
  server = await serveWebhooks(home, DETAIL);
  const allRead = async () => values(await scrape(), 'unifi_device_up', '').length === 8;
  await vi.waitUntil(allRead, { timeout: 60_000, interval: 100 });
  worker.child.kill('SIGTERM');
  await worker.done;
});

test('serves what the worker read of devices, ports and radios, without asking a controller', async () => {
  const asked = sim.requests.length;
  const text = await scrape();
  expect(sim.requests.length).toBe(asked);
  const [online, offline] = ['office', 'depot'].map(
    (name) => `mac="${sim.device(name, 'Lobby AP').mac}"`,
  );
  expect([
    values(text, 'unifi_device_up', online),
    values(text, 'unifi_device_up', offline),
  ]).toEqual([[1], [0]]);
  expect(samples(text, 'unifi_radio_clients', online).join()).toMatch(/band="2\.4".*band="5"/);
  expect(samples(text, 'unifi_radio_clients', offline)).toEqual([]);
  expect(values(text, 'unifi_port_speed_bytes_per_second', 'office')).toContain(125e6);
  expect(text).toContain('# TYPE unifi_port_receive_bytes_total counter');
});

test('serves none by default, only the kinds asked for, and a limited token its own', async () => {
  expect(await scrape(ADMIN, await serveWebhooks(home))).not.toMatch(/unifi_(device|port|radio)_/);
  const radios = await scrape(ADMIN, await serveWebhooks(home, { UNIFI_METRICS_DETAIL: 'radios' }));
  expect(new Set(radios.match(/^unifi_(device|port|radio)_/gm))).toEqual(new Set(['unifi_radio_']));
  const { token } = await home.ok(
    'token create scraper --role viewer --label customer=tern --confirm',
  );
  const text = await scrape(token);
  expect(samples(text, 'unifi_device_up', 'depot')).toHaveLength(4);
  expect(text).not.toContain('office');
});

test.skipIf(!haveSpecs)('reads real devices, whose numbers may be padded text', () => {
  const sample = readSample('classic/stat_device.json');
  const stats = (sample.data ?? sample).map((row) => deviceStatsOf(classicDevice(row), row));
  expect(stats).toContainEqual(expect.objectContaining({ cpu_percent: 2.3, memory_percent: 80.1 }));
  expect(stats.flatMap(({ ports }) => ports)).toContainEqual(
    expect.objectContaining({
      port: 1,
      poe_watts: 6.17,
      rx_bytes: 40_147_562_983,
      speed_mbps: 1000,
    }),
  );
  expect(stats[0].radios[0]).toMatchObject({ band: '2.4', channel: 6, airtime_percent: 40 });
});

describe.skipIf(promtool.skip)('promtool', () => {
  function expectAccepted(args, input?) {
    const { status, stdout, stderr } = spawnSync(promtool.path, args, {
      cwd: EXAMPLES,
      input,
      encoding: 'utf8',
    });
    expect(status, `${stdout}${stderr}`).toBe(0);
  }

  test('accepts the metrics', async () => expectAccepted(['check', 'metrics'], await scrape()));

  test('accepts the example rules, which pass their unit test', () => {
    expectAccepted(['check', 'rules', 'rules.yml']);
    expectAccepted(['test', 'rules', 'rules.test.yml']);
  });

  test("accepts the dashboard's queries", () => {
    const { panels } = JSON.parse(readFileSync(join(EXAMPLES, 'grafana-dashboard.json'), 'utf8'));
    const rules = panels.flatMap(({ id, targets }) =>
      targets.map(({ expr }) => ({ record: `panel${id}`, expr })),
    );
    expectAccepted([
      'check',
      'rules',
      home.file('panels.yml', { groups: [{ name: 'panels', rules }] }),
    ]);
  });
});

test.each(['rules.yml', 'grafana-dashboard.json'])(
  '%s names only metrics that exist',
  async (file) => {
    const used = new Set(readFileSync(join(EXAMPLES, file), 'utf8').match(/unifi_\w+/g));
    const served = (await scrape()).match(/(?<=^# TYPE )\w+/gm);
    expect(used.size).toBeGreaterThan(5);
    expect([...used].filter((name) => !served.includes(name))).toEqual([]);
  },
);

test('drops the samples of a stale reading', async () => {
  runSql(home, 'update snapshots set failed = 1');
  expect(samples(await scrape(), 'unifi_device_up', '')).toEqual([]);
});
