// Sweeps that read much of each site allow their timeout for each answer, and not for the whole.
import { expect, it } from 'vitest';
import { TimeLimit } from '../../../src/core/platform/http/time-limit.ts';
import { startFleet } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';

const { sim, home } = await startFleet({ consoles: [{ name: 'slow' }] });
const { call } = openCaller(home);
const documents = {
  'a.yaml': `select: all
networks: {Tills: {vlan: 20}}
wifi: {Staff: {hidden: true}}
port_forwards: {Old: {absent: true}}
port_profiles: {Old: {absent: true}}
speed_limits: {Old: {absent: true}}
settings: {ntp: {ntp_server_1: time.example.com}}`,
};
const READS = [
  ['security_review', {}],
  ['diff_config', { documents }],
];

it.each(READS)('%s outlasts the timeout while the console keeps answering', async (tool, input) => {
  sim.console('slow').faults.latencyMs = 0;
  await call(tool, input);
  sim.console('slow').faults.latencyMs = 400;
  const startedAt = Date.now();
  const result = await call(tool, { ...input, timeout_seconds: 2 });
  expect(Date.now() - startedAt).toBeGreaterThan(2000);
  expect(JSON.stringify(result)).not.toContain('did not answer');
  expect(result.count).toBeGreaterThan(0);
});

it.each(READS)('%s gives up on a console whose one answer is too slow', async (tool, input) => {
  sim.console('slow').faults.latencyMs = 1000;
  const result = await call(tool, { ...input, timeout_seconds: 0.1 });
  expect(JSON.stringify(result)).toContain('did not answer within 0.1 s');
});

it('restarts the timer once for a path, however many pages it has', () => {
  const limit = new TimeLimit(new AbortController().signal, 60_000, () => undefined);
  let restarts = 0;
  limit.restart = () => void restarts++;
  limit.noteAnswer('/before');
  limit.restartOnAnswers();
  for (const path of ['/list?offset=0', '/list?offset=200', '/other']) limit.noteAnswer(path);
  limit.cancel();
  expect(restarts).toBe(2);
});
