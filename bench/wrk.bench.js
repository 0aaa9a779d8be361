// Sends load to a `node:http` server in this process, with bare wrk and through `unifi bench wrk`,
// in turn. Every route gives the same reply, so bare wrk on one URL is also the measure for the
// scenario. A run with any error fails the benchmark.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { interleave, makeHome, onCleanUp, timed } from './support/harness.js';

const LOAD = ['--threads', '1', '--connections', '32', '--duration', '1s'];
// Ours sends this unless told otherwise, and each header slows so small a server by some 4%.
const SAME_REQUEST = ['--header', 'User-Agent: unifi-fleet wrk'];
const ROUTES = 10;
// On a shared machine, one run can be twice as fast as the next.
const ROUNDS = 41;

export default async function () {
  const origin = await startServer();
  const url = `${origin}/route/0`;
  const { unifi, directory } = makeHome();
  const scenario = join(directory, 'scenario.json');
  const requests = Array.from({ length: ROUTES }, (_, n) => ({
    path: `/route/${n}`,
    weight: n + 1,
  }));
  writeFileSync(scenario, JSON.stringify({ requests }));

  async function bare() {
    const { stdout } = await timed('wrk', [...LOAD, ...SAME_REQUEST, url]);
    if (/errors|Non-2xx/.test(stdout)) throw new Error(`wrk met errors: ${stdout}`);
    return perRequest(Number(/Requests\/sec:\s*(\S+)/.exec(stdout)[1]));
  }
  async function ours(...args) {
    const flags = [...LOAD, '--max-error-rate', '0', '--confirm', '--json'];
    const { stdout } = await unifi(['bench', 'wrk', ...args, ...flags]);
    return perRequest(JSON.parse(stdout).requests_per_second);
  }
  // The server is slower until V8 has compiled it.
  await bare();

  const runs = await interleave(
    {
      bare,
      single: () => ours(url),
      routes: () => ours(origin, '--scenario', scenario),
      uncounted: () => ours(url, '--no-count-statuses'),
      control: bare,
    },
    ROUNDS,
  );
  const rate = ({ seconds }) => Math.round(1 / seconds).toLocaleString('en-US');
  const share = (name, run, bound) => ({
    name: `${name}, requests a second over bare wrk's`,
    value: runs.bare.seconds / run.seconds,
    unit: '×',
    detail: `${rate(run)} against ${rate(runs.bare)}`,
    ...bound,
  });
  return [
    share('One URL', runs.single, { atLeast: 0.95 }),
    share('Ten routes', runs.routes, { atLeast: 0.9 }),
    share('One URL with statuses not counted', runs.uncounted),
    share('Bare wrk again, which shows the noise', runs.control),
  ];
}

const perRequest = (rate) => ({ seconds: 1 / rate });

async function startServer() {
  const server = createServer((_, response) => response.end('ok'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onCleanUp(() => new Promise((done) => server.close(done).closeAllConnections()));
  return `http://127.0.0.1:${server.address().port}`;
}
