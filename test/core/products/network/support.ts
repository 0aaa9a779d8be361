import { afterEach, beforeEach } from 'vitest';
import { findEntry } from '../../../../src/core/tool/catalogue.ts';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { aimedAt } from '../../../support/samples.ts';
import { specCheck } from '../../../support/specs.ts';
import { everyWay, QUICK } from './classic/support.ts';

export { refusal } from './classic/support.ts';

export const OFFICIAL = ['keyed', 'shop'];
export const CLASSIC = ['login', 'hosted'];
export const EVERY_WAY = [...OFFICIAL, ...CLASSIC];

/**
 * A console for each way in; `shop` is behind the connector, and `old` runs Network 9. Every request
 * that a test causes is held against the vendor's spec.
 */
export async function startNetwork(contents = {}, others = []) {
  contents = { devices: 6, clients: 12, waiting: 1, restartMs: 100, ...contents };
  const old = { name: 'old', networkVersion: '9.5.21', ...contents };
  const { sim, home } = await startFleet(everyWay(contents, [old, ...others]), QUICK);

  beforeEach(() => {
    sim.clearFaults();
    sim.clearRequests();
  });
  const expectWithinSpecs = specCheck();
  afterEach(() => expectWithinSpecs(sim.requests));

  /** Each call has a runtime of its own, as a command has, and so a rate limit of its own. */
  function on(name = 'keyed', options = {}) {
    const at = name === 'shop' ? { controller: 'cloud', console_id: name } : { controller: name };
    const call = (tool, input?) => {
      const { call, runtime } = openCaller(home, options);
      return call(tool, input).finally(() => runtime.close());
    };
    const read = (tool, input = {}) => call(tool, { ...aimedAt(findEntry(tool), at), ...input });
    return {
      site: sim.site(name),
      call,
      read,
      preview: (tool, input = {}) => read(tool, { ...input, dry_run: true }),
      change: (tool, input = {}) => read(tool, { ...input, confirm: true }),
      undo: ({ call_id } = {}) => call('undo', { call_id, confirm: true }),
    };
  }
  const writes = () =>
    sim.requests.filter(({ method, path }) => method !== 'GET' && !path.endsWith('/login'));
  return { sim, home, on, writes };
}

export const VERIFIED = { verification: { status: 'verified' } };

export const named = (things, name) => things.find((thing) => thing.name === name);
