import { expect, onTestFinished } from 'vitest';
import { subscribersOf } from '../../../../src/simulator/cloud/carrier-state.ts';
import { startSimulator } from '../../../../src/simulator/index.ts';
import { Home, onCleanup } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { specCheck } from '../../../support/specs.ts';

const expectWithinSpecs = specCheck();

export const CONSOLES = [
  {
    name: 'hotel',
    displayName: 'Juniper Hotel',
    applications: ['network', 'protect', 'innerspace'],
    offline: 1,
    outdated: ['Lobby AP'],
    wan: 'dual',
  },
  { name: 'cafe', displayName: 'Kettle Cafe' },
  { name: 'vets', displayName: 'Larkfield Vets', faults: { offline: true } },
];

/**
 * A cloud account of the test's own, reached by UNIFI_API_KEY alone. When the test ends, every
 * request that it caused is judged by the vendor's specs, unless it sends `raw` ones.
 */
export async function startAccount({ account = {}, fleet = {}, env = {}, raw = false } = {}) {
  const sim = await startSimulator({
    accounts: [{ name: 'cloud', plainHttp: true, consoles: CONSOLES, ...account }],
    ...fleet,
  });
  onCleanup(() => sim.close());
  if (!raw) onTestFinished(() => expectWithinSpecs(sim.requests));
  const home = new Home({
    UNIFI_API_KEY: sim.controller('cloud').api_key,
    UNIFI_CLOUD_API_URL: sim.plainUrl('cloud'),
    UNIFI_RETRY_BACKOFF_FACTOR: '0',
    ...env,
  });
  const { call } = openCaller(home);
  return {
    sim,
    home,
    call,
    apply: (tool, input) => call(tool, { ...input, confirm: true }),
    fails: (tool, input?) => failureOf(call(tool, input)),
    writes: () => sim.requests.filter(({ method }) => method !== 'GET'),
    subscribers: subscribersOf({ fleet: sim.fleet, account: sim.account('cloud') }),
  };
}

export const failureOf = (calling) =>
  calling.then(
    (result) => expect.unreachable(`It succeeded: ${JSON.stringify(result).slice(0, 300)}`),
    (error) => error,
  );

export const pluck = ({ data }, field) => data.map((row) => row[field]);
