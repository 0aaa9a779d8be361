import { onTestFinished } from 'vitest';
import { startSimulator } from '../../../src/simulator/index.ts';
import { specCheck } from '../../support/specs.ts';
import { connectionTo, consoleOf, makeClients, memoryLogins } from '../platform/http/support.ts';

const expectWithinSpecs = specCheck();

export const WAYS = ['key', 'login', 'both', 'self-hosted', 'connector'];
export const everySite = () => true;

/** One simulated console, reached one way. Every request to it is checked against the specs. */
export async function reach(way, contents = {}) {
  const manner = { 'self-hosted': { kind: way }, connector: {} }[way] ?? { auth: way };
  const spec = { name: 'harbour', ...manner, ...contents };
  const byCloud = way === 'connector';
  const simulator = await startSimulator(
    byCloud ? { accounts: [{ name: 'account', consoles: [spec] }] } : { consoles: [spec] },
  );
  onTestFinished(async () => {
    await simulator.close();
    expectWithinSpecs(simulator.requests.filter(({ status }) => status < 300));
  });

  const row = simulator.controller(byCloud ? 'account' : 'harbour');
  const { name, type, url, fingerprint, api_key: apiKey, username, password } = row;
  const credential = { apiKey, username, password };
  const connection = connectionTo(url, { name, type, fingerprint, credential });
  connection.fingerprint = fingerprint.replaceAll(':', '').toLowerCase();
  const state = simulator.console('harbour');
  const logins = memoryLogins();
  const clients = makeClients({}, { logins });
  const open = (ref = {}, through = clients) =>
    consoleOf(through, connection, {
      ...(byCloud && { hostId: state.hostId, osVersion: state.osVersion }),
      ...ref,
    });
  return {
    simulator,
    state,
    connection,
    credential,
    clients,
    open,
    api: open(),
    /** As another run of the program would, with only the stored logins in common. */
    nextRun: (ref = {}) => open(ref, makeClients({}, { logins })),
    loginCount: () => simulator.requestsTo({ path: /login$/ }).length,
  };
}
