// A rollout is killed again and again, at points drawn from a seed, and resumed.
// @module-tag stress
import { expect, it } from 'vitest';
import { dnsPoliciesOf } from '../../../../src/simulator/state/configuration.ts';
import { Random } from '../../../../src/simulator/state/random.ts';
import { storedRecords } from '../../audit/support.ts';
import {
  isUpdate,
  isUpgrade,
  openFleet,
  PASSPHRASE,
  passphrasesOf,
  shops,
  sitesOf,
  staffOf,
} from './support.ts';

/** For each kill, the span of changes (out of 200) in which it is set off. It falls up to 20 requests later. */
const KILL_BETWEEN = [
  [1, 1],
  [2, 5],
  [6, 30],
  [31, 60],
  [61, 90],
  [91, 120],
  [121, 150],
  [151, 190],
];

const recordsAt = (site, domain) => dnsPoliciesOf(site).filter((one) => one.domain === domain);
const isDns = (method) => (request) => request.method === method && /dns/.test(request.path);

const JOBS = [
  {
    // With duplicates allowed, only the journal stands between a resume and a second record.
    line: 'dns create till.example.net 10.0.0.9 --allow-duplicate',
    tool: 'create_dns_policy',
    sites: 60,
    isChange: isDns('POST'),
    done: (sim) => sitesOf(sim).filter((site) => recordsAt(site, 'till.example.net').length === 1),
    undone: (sim) =>
      sitesOf(sim).filter((site) => recordsAt(site, 'till.example.net').length === 0),
  },
  {
    line: 'wifi delete Staff',
    tool: 'delete_wifi_broadcast',
    sites: 60,
    isChange: ({ method }) => method === 'DELETE',
    done: (sim) => sitesOf(sim).filter((site) => !staffOf(site)),
    undone: (sim) => sitesOf(sim).filter(staffOf),
  },
  {
    line: 'fleet upgrade',
    tool: 'upgrade_device',
    isChange: isUpgrade,
    done: (sim) => sitesOf(sim).filter(({ devices }) => devices.every((one) => !one.upgradeTo)),
  },
  {
    line: 'fleet rotate-wifi Staff --passphrase-env NEW',
    tool: 'update_wifi_broadcast',
    isChange: isUpdate,
    done: (sim) => passphrasesOf(sim).filter((passphrase) => passphrase === PASSPHRASE),
  },
];

it.each(JOBS)('$line changes every target exactly once', { timeout: 600_000 }, async (job) => {
  const { sites = 200 } = job;
  const consoles = shops(sites / 10, { sites: 10, clients: 0 }).map((console, index) => ({
    ...console,
    ...[{ auth: 'key' }, { auth: 'login' }, { kind: 'self-hosted' }][index % 3],
  }));
  const env = {
    UNIFI_ROLLOUT_LEASE: '0.5',
    UNIFI_CHANGE_LEASE: '1',
    UNIFI_WAIT_INTERVAL: '0.1',
    NEW: PASSPHRASE,
  };
  const { sim, home, call } = await openFleet({ consoles, logLimit: 0 }, env);
  const random = new Random(job.tool);
  const changes = [];
  let fuse;
  // A kill falls as a request has taken effect and is not yet answered. Other sites' steps are
  // then at every stage: being read, on record and not sent, or sent and not on record as such.
  sim.transform((_, request) => {
    const isChange = job.isChange(request);
    if (isChange) changes.push(`${request.target} ${request.path} ${request.body?.mac}`);
    if (fuse && changes.length >= fuse.changes && fuse.requests-- === 0) fuse.child.kill('SIGKILL');
  });

  let line = `${job.line} --all-controllers --soak 0 --max-wave 20 --confirm`;
  for (const [from, to] of KILL_BETWEEN) {
    const { child, done } = home.start(line);
    const requests = random.pick([0, random.integer(1, 20)]);
    fuse = { child, changes: Math.ceil((random.integer(from, to) * sites) / 200), requests };
    const { signal, stderr } = await done;
    expect(signal, stderr).toBe('SIGKILL');
    line = `rollout resume ${(await call('list_rollouts')).data[0].id} --confirm`;
  }
  fuse = undefined;
  const rollout = await home.ok(line);

  expect(rollout.counts).toMatchObject({ verified: sites, failed: 0, skipped: 0, untouched: 0 });
  expect([changes.length, new Set(changes).size, job.done(sim).length]).toEqual([
    sites,
    sites,
    sites,
  ]);
  expect((await home.ok('audit verify')).ok).toBe(true);
  const attempts = storedRecords(home)
    .filter(({ operation, result }) => operation === job.tool && result === 'attempt')
    .filter(({ parent_id }) => parent_id === rollout.id)
    .map(({ call_id }) => call_id);
  expect(attempts).toEqual(expect.arrayContaining(rollout.data.map(({ call_id }) => call_id)));
  if (!job.undone) return;
  await home.ok('undo --confirm');
  expect(job.undone(sim)).toHaveLength(sites);
});
