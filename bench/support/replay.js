// Records the requests that a command sends, and has bare undici send them again.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { node, pathOf } from './harness.js';

export async function requestsOf(simulator, run) {
  const requests = [];
  const stop = simulator.transform((_, { target, method, path, query, body }) => {
    requests.push({ target, method, path, query, body: body ? JSON.stringify(body) : undefined });
  });
  await run();
  stop();
  return requests;
}

/** A contender that sends each phase's requests, one phase after another. */
export function replaying(fleet, name, phases) {
  const file = join(fleet.directory, name);
  writeFileSync(file, JSON.stringify(phases.map(byController)));
  return () => node([pathOf('bench/support/bare-replay.js'), fleet.controllersFile, file]);
}

function byController(requests) {
  const phase = {};
  for (const { target, ...request } of requests) (phase[target] ??= []).push(request);
  return phase;
}
