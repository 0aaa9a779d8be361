import { accessOf } from '../../../../src/simulator/console/access/state.ts';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

export const withDoors = (name, more = {}) => ({
  name,
  applications: ['network', 'access'],
  ...more,
});

export const failureOf = (call) =>
  call.then(
    (result) => Promise.reject(new Error(`It succeeded: ${JSON.stringify(result)}`)),
    (error) => error,
  );

/** `office` has Access. Calls go to it unless their input says otherwise. */
export async function startAccess(spec = { consoles: [withDoors('office'), { name: 'plain' }] }) {
  const { sim, home } = await startFleet(spec, { UNIFI_WAIT_INTERVAL: '10ms' });
  const { call, outcome } = openCaller(home);
  const read = (tool, input = {}) => call(tool, { controller: 'office', ...input });
  return {
    sim,
    home,
    call,
    outcome,
    read,
    change: (tool, input = {}) => read(tool, { ...input, confirm: true }),
    preview: (tool, input = {}) => read(tool, { ...input, dry_run: true }),
    undo: ({ call_id }) => call('undo', { call_id, confirm: true }),
    /** The simulator's state. */
    state: (name = 'office') => accessOf(sim.console(name)),
    /** Makes the state afresh, and removes every fault. */
    reset() {
      for (const console of sim.fleet.consoles) console.slots = {};
      sim.clearFaults();
      sim.clearRequests();
    },
    async asToken(terms, options = {}) {
      const name = `token-${Math.random().toString(36).slice(2)}`;
      const { token } = await call('create_api_token', {
        name,
        role: 'admin',
        ...terms,
        confirm: true,
      });
      return openCaller(home, { ...options, env: { UNIFI_TOKEN: token } });
    },
  };
}
