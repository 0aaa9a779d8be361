import { storeService } from '../../../../src/core/platform/store/service.ts';
import { interrupted } from '../../../../src/core/util/errors.ts';
import { openCaller } from '../../../support/in-process.ts';

const isWrite = ({ method, path }) => method !== 'GET' && !path.endsWith('/login');

/** Calls `action` once the next change has taken effect, before its reply leaves. */
export function onNextWrite(sim, action) {
  const remove = sim.transform((_, request) => {
    if (!isWrite(request)) return undefined;
    remove();
    return action();
  });
}

/** The ways in which a call can end without learning its outcome. */
export const MISHAPS = ['killed', 'interrupted', '502 after', 'dropped after', '502 before'];

/**
 * Runs a confirmed call that meets a mishap at its first change, and gives its error or result.
 * `killed` stops all writing to the store at that moment, which is what a kill leaves behind.
 */
export async function withMishap({ sim, home }, mishap, tool, input) {
  const { call, runtime } = openCaller(home, { env: { UNIFI_CHANGE_LEASE: '0.1' } });
  const store = await runtime.use(storeService);
  const stop = new AbortController();
  const failWrites = (faults) => {
    for (const method of ['POST', 'PUT', 'DELETE']) {
      for (const path of ['/v1/sites/', '/rest/', '/cmd/']) sim.failNext({ method, path }, faults);
    }
  };
  if (mishap === '502 before') failWrites({ status: 502 });
  else if (mishap === 'dropped after') failWrites({ drop: 'after' });
  else {
    onNextWrite(sim, () => {
      if (mishap === 'killed') store.write = () => Promise.reject(new Error('killed'));
      if (mishap !== '502 after') stop.abort(interrupted());
      return { status: 502, headers: {}, body: 'Bad Gateway' };
    });
  }
  try {
    return await call(tool, { ...input, confirm: true }, { signal: stop.signal });
  } catch (error) {
    return error;
  } finally {
    sim.clearFaults();
    await runtime.close();
  }
}
