import { expect, it } from 'vitest';
import { Home } from '../support/cli.ts';

const DRIVERS = ['bullmq', 'ioredis', 'pg'];

/** Runs a command, and says which drivers it had loaded when it ended. */
async function driversOf(line, env = {}, stopAt = undefined) {
  const home = new Home(env);
  const report = "process.on('exit', () => console.error(Object.keys(require.cache).join()));";
  const NODE_OPTIONS = `${home.env.NODE_OPTIONS} --require ${home.file('report.cjs', report)}`;
  const running = home.start(line, { env: { NODE_OPTIONS, MCP_AUTH_TOKEN: 'any' } });
  if (stopAt) await running.until(stopAt).then(() => running.child.kill('SIGTERM'));
  const { stderr } = await running.done;
  expect(stderr).toContain('report.cjs');
  return DRIVERS.filter((name) => stderr.includes(`/node_modules/${name}/`));
}

it.each([
  ['device list --demo -c harbour-dental'],
  ['worker status'],
  ['worker', 'Watching'],
  ['mcp serve --http --port 0', 'Serving MCP'],
])('`%s` loads no driver that is not configured', async (line, stopAt = undefined) => {
  expect(await driversOf(line, {}, stopAt)).toEqual([]);
});

it('loads each driver once it is configured', async () => {
  const redis = { UNIFI_REDIS_URL: 'redis://127.0.0.1:9' };
  expect(await driversOf('worker status', redis)).toEqual(['bullmq', 'ioredis']);
  const postgres = {
    UNIFI_DATABASE_URL: 'postgres://unifi@127.0.0.1:9/unifi',
    UNIFI_FLEET_CREDENTIAL_KEY: Buffer.alloc(32, 7).toString('base64'),
  };
  expect(await driversOf('worker status', postgres)).toEqual(['pg']);
});
