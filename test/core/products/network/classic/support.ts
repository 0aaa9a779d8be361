import { afterEach, beforeAll, beforeEach } from 'vitest';
import { specCheck } from '../../../../support/specs.ts';
import { openFleet } from '../../../fleet/support.ts';

/** For each way in: the simulator's name for a console, and the arguments that choose it. */
export const WAYS = [
  { way: 'an API key', name: 'keyed', at: { controller: 'keyed' } },
  { way: 'a UniFi OS login', name: 'login', at: { controller: 'login' } },
  { way: 'a self-hosted login', name: 'hosted', at: { controller: 'hosted' } },
  { way: 'the connector', name: 'shop', at: { controller: 'cloud', console_id: 'shop' } },
];

export const KEYED = WAYS[0].at;

/** A console for each way in, all with the same contents. */
export const everyWay = (contents = {}, others = []) => ({
  accounts: [
    {
      name: 'cloud',
      plainHttp: true,
      consoles: [{ name: 'shop', displayName: 'shop', ...contents }],
    },
  ],
  consoles: [
    { name: 'keyed', ...contents },
    { name: 'login', auth: 'login', ...contents },
    { name: 'hosted', kind: 'self-hosted', ...contents },
    ...others,
  ],
});

export const QUICK = { UNIFI_WAIT_INTERVAL: '0.02', UNIFI_MAX_RETRIES: '0' };

/** One fleet for a file's tests. Each test starts with no scripted faults and an empty log. */
export function sharedFleet(spec) {
  const fleet = {
    /** Calls a tool, confirmed. */
    apply: (tool, input) => fleet.call(tool, { ...input, confirm: true }),
    preview: (tool, input) => fleet.call(tool, { ...input, dry_run: true }),
    /** The bodies of the commands that a console was sent. */
    commands: (target) => fleet.sim.requestsTo({ target, path: '/cmd/' }).map(({ body }) => body),
    /** Changes the rows of every classic reply whose path has this ending. */
    edit: (ending, change) =>
      fleet.sim.transform((reply, { path, method }) => {
        if (method === 'GET' && path.endsWith(ending)) change(reply.body.data);
      }),
  };
  beforeAll(async () => void Object.assign(fleet, await openFleet(spec, QUICK)));
  beforeEach(() => {
    fleet.sim.clearFaults();
    fleet.sim.console('login').faults.rotateCsrf = true;
    fleet.sim.clearRequests();
  });
  const expectWithinSpecs = specCheck();
  afterEach(() => expectWithinSpecs(fleet.sim.requests));
  return fleet;
}

export const refusal = (promise) =>
  promise.then(
    (result) => Promise.reject(new Error(`It succeeded: ${JSON.stringify(result)}`)),
    (error) => error,
  );
