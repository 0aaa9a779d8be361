// `fleet health` from snapshots, on the server's machine and through the server. One sweep stores
// the snapshots that a worker would, so that no worker competes for the cores while they are read.
// REMOTE_CONTROLLERS sets another size.
import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { createInterface } from 'node:readline';
import { sizedFleet } from '../dist/simulator.js';
import { interleave, makeHome, onCleanUp, PROGRAM, ratio, startFleet } from './support/harness.js';

const CONTROLLERS = Number(process.env.REMOTE_CONTROLLERS ?? 1000);

export default async function () {
  const fleet = await startFleet(
    sizedFleet({ controllers: CONTROLLERS, devices: 10, clients: 20 }),
  );
  await fleet.unifi(['fleet', 'health']);
  const issued = await fleet.unifi(['token', 'create', 'ci', '--role', 'viewer', '-y', '--json']);
  const laptop = makeHome({
    UNIFI_SERVER: await startServer(fleet.env),
    UNIFI_TOKEN: JSON.parse(issued.stdout).token,
  });

  const health = (machine, flags) => async () => {
    const run = await machine.unifi(['fleet', 'health', '--cached', ...flags]);
    if (run.stdout.split('\n').length <= CONTROLLERS) throw new Error('Some sites are missing.');
    return run;
  };
  const measures = [];
  for (const [form, flags] of Object.entries({ table: [], JSON: ['--json'] })) {
    const contenders = { local: health(fleet, flags), remote: health(laptop, flags) };
    const { local, remote } = await interleave(contenders, 9);
    const name = `Remote health of ${CONTROLLERS.toLocaleString('en')} against local, as ${form}`;
    measures.push(ratio(name, remote, local, { atMost: 1.5 }));
  }
  return measures;
}

async function startServer(env) {
  const server = spawn(process.execPath, [PROGRAM, 'mcp', 'serve', '--http', '--port', '0'], {
    env: { UNIFI_CLOUD_API_URL: 'http://127.0.0.1:9', ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  onCleanUp(() => server.kill() && once(server, 'exit'));
  const lines = on(createInterface({ input: server.stderr }), 'line', { close: ['close'] });
  for await (const [line] of lines) {
    const [, url] = /Serving MCP at ([^\s"]+)/.exec(line) ?? [];
    if (url) return url;
  }
  throw new Error('The server did not start.');
}
