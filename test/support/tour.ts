// The demo fleet, and for any tool in the catalogue, calls that reach it over each kind of connection.
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { demoFleet } from '../../src/simulator/fleets/demo-fleet.ts';
import { startFleet } from './cli.ts';
import { examplesOf, specOf } from './examples.ts';
import { openCaller } from './in-process.ts';
import { aimedAt, idFinder, requiredOf } from './samples.ts';

const CLOUD = { controller: 'cloud', console_id: 'Juniper Hotel', site_id: 'default' };
/** By an API key, by a login, on a self-hosted controller, and through the connector. */
const CONNECTIONS = [
  { controller: 'harbour-dental', site_id: 'default' },
  { controller: 'tern-freight', site_id: 'default' },
  { controller: 'hosted', site_id: 'default' },
  CLOUD,
];
const PLACE = ['controller', 'console_id', 'site_id', 'labels', 'all_controllers', 'all_sites'];
/** What would make a call wait, stop at a preview, or show a secret on purpose. */
const MANNER = ['wait', 'dry_run', 'confirm', 'plan_id', 'show_secrets'];
const LOCAL_PATHS = ['dir', 'out'];
const STREAM_MS = 300;

const without = (input, names) =>
  Object.fromEntries(Object.entries(input).filter(([name]) => !names.includes(name)));

export async function startTour(env = {}) {
  const { sim, home } = await startFleet(demoFleet(), {
    UNIFI_MAX_RETRIES: '0',
    UNIFI_RATE_LIMIT_REQUESTS: '1000000',
    ...env,
  });
  const { call, outcome, warnings, runtime } = openCaller(home);
  await call('list_sites', { all_controllers: true });
  const finders = new Map(CONNECTIONS.map((place) => [place, idFinder(call, () => place)]));
  const filler = {
    word: 'harbour-dental',
    url: sim.controller('harbour-dental').url,
    folder: join(home.directory, 'written'),
  };

  /** Its examples, and then what its schema suggests, at each place that it can be aimed at. */
  async function callsOf(tool) {
    if (tool.target === 'none' && tool.mutates) return [requiredOf(tool, filler)];
    const manner = MANNER.filter((name) => name === 'wait' || name in tool.controls);
    const examples = (await examplesOf(tool))
      .filter((input) => !LOCAL_PATHS.some((name) => name in input))
      .map((input) => without(input, manner));
    if (['none', 'fleet'].includes(tool.target)) {
      return distinct([...examples, requiredOf(tool, filler)]);
    }
    const cloudOnly = tool.target === 'account' || tool.module === 'connector';
    const calls = [];
    for (const place of cloudOnly ? [CLOUD] : CONNECTIONS) {
      const sample = requiredOf(tool, { ...filler, known: await finders.get(place)(tool) });
      for (const input of [...examples.slice(0, 2), sample]) {
        // A raw request takes a site only if its path has {site}.
        const noSite = tool.target === 'console' && input.path?.includes('{site}') === false;
        const aim = aimedAt(tool, noSite ? without(place, ['site_id']) : place);
        calls.push({ ...without(input, PLACE), ...aim });
      }
    }
    return distinct(calls);
  }

  /** Resolves to the outcome with what was delivered or streamed, or to `{error}`. */
  async function attempt(tool, input, request = {}, route = outcome) {
    const beside = [];
    const onFile = async ({ body }) => (beside.push(String(await buffer(body))), { path: 'file' });
    const following = specOf(tool)?.follows && {
      onRow: (row) => beside.push(row),
      signal: AbortSignal.timeout(STREAM_MS),
    };
    return route(tool.name, input, { onFile, ...request, ...following }).then(
      (answer) => ({ ...answer, beside }),
      (error) => ({ error, beside }),
    );
  }
  return { sim, home, runtime, warnings, call, callsOf, attempt };
}

const distinct = (inputs) => [
  ...new Map(inputs.map((input) => [JSON.stringify(input), input])).values(),
];
