// One healthy site, which each case spoils in its own way.
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

/**
 * Gateway → Core switch → Lobby AP (port 1), and Dock switch (2) → Office AP (1), Warehouse AP (2).
 * Laptop is on Office AP, and Front till on Core switch port 3.
 */
export async function openSite() {
  const consoles = [{ name: 'office', devices: 6, clients: 45, wan: 'dual' }];
  const { sim, home } = await startFleet(
    { consoles },
    { UNIFI_MAX_RETRIES: '0', UNIFI_RATE_LIMIT_REQUESTS: '1000000' },
  );
  const { call } = openCaller(home);
  const healthy = structuredClone(sim.site('office'));

  /** Edits the rows of every reply whose path ends so. */
  const editRows = (path, edit) =>
    sim.transform((reply, request) => {
      if (request.path.endsWith(path)) edit(reply.body.data);
    });
  const editNamed = (path) => (name, edit) =>
    editRows(path, (rows) => edit(rows.find((row) => row.name === name)));
  const site = {
    sim,
    home,
    call,
    editRows,
    device: (name, changes = {}) => Object.assign(sim.device('office', name), changes),
    client: (name, changes = {}) => Object.assign(sim.client('office', name), changes),
    deviceRow: editNamed('/stat/device'),
    clientRow: editNamed('/stat/sta'),
    line: (index, changes) => Object.assign(sim.site('office').uplinks[index], changes),
    wanRow: (edit) =>
      editRows('/stat/health', (rows) => edit(rows.find(({ subsystem }) => subsystem === 'wan'))),
    offline: (...names) => names.forEach((name) => site.device(name, { state: 'OFFLINE' })),
    reset() {
      sim.clearFaults();
      sim.clearRequests();
      Object.assign(sim.site('office'), structuredClone(healthy));
    },
  };
  return site;
}

/** A result as lines that read like "medium bad-cable Core switch port 2" or "unchecked bad-cable". */
export const verdicts = ({ data, unchecked }) => [
  ...data.map(({ severity, check, subject }) => `${severity} ${check} ${subject}`),
  ...unchecked.map(({ check }) => `unchecked ${check}`),
];
