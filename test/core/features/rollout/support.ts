import { expect } from 'vitest';
import { startSimulator } from '../../../../src/simulator/index.ts';
import { wifiOf } from '../../../../src/simulator/state/configuration.ts';
import { Home, onCleanup } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

export { failure } from '../../audit/support.ts';

export const QUICK = {
  UNIFI_WAIT_INTERVAL: '0.02',
  UNIFI_MAX_RETRIES: '0',
  UNIFI_RATE_LIMIT_REQUESTS: '1000000',
  UNIFI_ROLLOUT_SETTLE: '0.3',
};
export const EVERYWHERE = { all_controllers: true, soak_seconds: 0 };
export const PASSPHRASE = 'correct horse battery';
export const UPGRADE = 'fleet upgrade --all-controllers --soak 0 --confirm';

/** Consoles `shop-1` and so on, each with one old access point. They go in waves of 1, 4, 16… */
export const shops = (count, contents = {}) =>
  Array.from({ length: count }, (_, index) => ({
    name: `shop-${index + 1}`,
    outdated: ['Lobby AP'],
    restartMs: 10,
    ...contents,
  }));

/** Takes a fleet's spec, or just its consoles. */
export async function openFleet(spec, env = {}) {
  const sim = await startSimulator(Array.isArray(spec) ? { consoles: spec } : spec);
  onCleanup(() => sim.close());
  const home = new Home({ ...QUICK, ...env });
  const caller = openCaller(home);
  const { call, outcome } = caller;
  const content = JSON.stringify(sim.controllers);
  await call('import_controllers', { content, source: 'fleet.json', confirm: true });

  /** The result of a confirmed call, with its exit code as `exit`. */
  async function apply(tool, input, request?) {
    const { result, exitCode } = await outcome(tool, { ...input, confirm: true }, request);
    return { ...result, exit: exitCode };
  }
  const rotation = { ...EVERYWHERE, ssid: 'Staff', passphrase: PASSPHRASE };
  return {
    sim,
    home,
    ...caller,
    apply,
    upgrade: (input?, request?) => apply('fleet_upgrade', { ...EVERYWHERE, ...input }, request),
    rotate: (input?, request?) => apply('fleet_rotate_wifi', { ...rotation, ...input }, request),
    resume: ({ id }, input?) => apply('resume_rollout', { rollout_id: id, ...input }),
    /** The latest rollout, once it has these fields. */
    async until(fields) {
      let status;
      const look = async () => (status = await call('rollout_status').catch(() => ({})));
      await expect.poll(look, { timeout: 60_000, interval: 25 }).toMatchObject(fields);
      return status;
    },
  };
}

export const isUpgrade = ({ body }) => body?.cmd === 'upgrade';
export const isUpdate = ({ method }) => method === 'PUT';

/** Runs `act` once, when the first such request has taken effect and is not yet answered. */
export function upon(sim, matches, act) {
  const stop = sim.transform((_, request) => {
    if (!matches(request)) return;
    stop();
    act(request);
  });
}

export const sitesOf = (sim) => sim.fleet.consoles.flatMap(({ sites }) => sites);

/** "CONSOLE/DEVICE" for each upgrade command that a device has accepted. */
export const commanded = (sim) =>
  sim.fleet.consoles.flatMap(({ name, sites }) =>
    sites
      .flatMap(({ devices }) => devices)
      .flatMap((device) => Array(device.upgradeCommands).fill(`${name}/${device.name}`)),
  );

export const lobbyAps = (...numbers) => numbers.map((number) => `shop-${number}/Lobby AP`);

/** Ends at once the restarts of a console whose `restartMs` holds its devices away. */
export function release(sim) {
  for (const console of sim.fleet.consoles) console.restartMs = 10;
  for (const absence of sim.fleet.absences) absence.backAt = Date.now();
}
export const HELD = { restartMs: 3_600_000 };

export const staffOf = (site) => wifiOf(site).find(({ name }) => name === 'Staff');
export const passphrasesOf = (sim) =>
  sitesOf(sim).map((site) => staffOf(site).securityConfiguration.passphrase);

export const stepsIn = ({ data }, state) => data.filter((step) => step.state === state);
