// `config diff` of a ten-section standard over HTTPS at 50 ms latency, against undici sending the
// very requests that it was seen to send. Each time is the median of interleaved runs of a whole
// process, after one run that probes.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sizedFleet } from '../dist/simulator.js';
import { cleanUp, interleave, ratio, startFleet } from './support/harness.js';
import { replaying, requestsOf } from './support/replay.js';

const SIZE = { controllers: 1000, latency: 50, devices: 4, clients: 0 };

/** Every site differs from it in one field. */
const STANDARD = `select: all
networks:
  Office: {vlan: 20}
  Guest: {vlan: 30, domain: '\${labels.region}.example.com'}
wifi:
  Staff: {network: Office, security: wpa2, passphrase: env:BENCH_PSK}
  Guest: {network: Guest}
firewall_zones:
  Internal: {}
firewall_groups:
  Web ports: {ports: [80, 443]}
firewall_policies:
  - {name: Guest printing, from: Hotspot, to: Internal, action: allow}
  - {name: Block guests, from: Hotspot, to: Internal, action: block}
port_forwards:
  Recorder: {port: 8443, to: 10.20.0.50}
dns:
  - {domain: old.example.com, value: 10.20.0.9, absent: true}
routes:
  Old lab: {absent: true}
speed_limits:
  Default: {}
settings:
  ntp: {setting_preference: auto}
`;

export default async function (size = SIZE) {
  const { fleet, diff } = await prepare(size);
  const reads = await requestsOf(fleet.simulator, diff);
  const distinct = new Set(reads.map(({ target, path }) => `${target} ${path}`));
  const { ours, bare } = await interleave(
    { ours: diff, bare: replaying(fleet, 'diff.json', [reads]) },
    9,
  );
  await cleanUp();

  const larger = await prepare({ ...size, controllers: 10 * size.controllers });
  const { tenfold } = await interleave({ tenfold: larger.diff }, 1);
  const count = size.controllers.toLocaleString('en');
  return [
    ratio(`Drift of ${count} controllers against bare undici`, ours, bare, { atMost: 1.3 }),
    { name: 'Its peak memory', value: ours.megabytes, unit: ' MB', atMost: 400 },
    {
      name: 'Reads of each collection at each site',
      value: reads.length / distinct.size,
      atMost: 1,
      detail: `${reads.length / size.controllers} requests a site`,
    },
    ratio('Ten times as many controllers', tenfold, ours, { atMost: 11 }),
  ];
}

async function prepare(size) {
  const fleet = await startFleet(sizedFleet(size));
  const file = join(fleet.directory, 'standard.yaml');
  writeFileSync(file, STANDARD);
  const diff = async () => {
    const run = await fleet.unifi(['config', 'diff', file, '--json']);
    const { count, sites } = JSON.parse(run.stdout);
    if (count === size.controllers && sites.checked === size.controllers) return run;
    throw new Error(`config diff found ${count} differences at ${sites.checked} sites.`);
  };
  await diff();
  return { fleet, diff };
}
