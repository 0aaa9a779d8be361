import { localPrincipal } from '../../../../src/core/auth/identity.ts';
import { Jobs } from '../../../../src/core/features/worker/jobs.ts';

/** Runs the worker's configuration job, and gives the warnings that it logged. */
export async function takeSnapshot(runtime, controller) {
  const logged = [];
  const caller = { channel: 'cli', identify: () => localPrincipal(runtime) };
  const jobs = new Jobs({ runtime, caller, log: (_, message) => logged.push(message) });
  await jobs.run({ kind: 'config', controller }, new AbortController().signal);
  return logged;
}
