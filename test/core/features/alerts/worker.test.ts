import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { startReceiver } from './support.ts';

const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 50 });

it('pings, backs up, and delivers after a restart what a killed worker could not', async () => {
  const receiver = await startReceiver();
  const { home } = await startFleet({
    consoles: [{ name: 'office' }, { name: 'gone', dead: true }],
  });
  const folder = join(home.directory, 'backups');
  const env = {
    UNIFI_FLEET_WORKER_HEARTBEAT_URL: receiver.url('/alive'),
    UNIFI_FLEET_WORKER_BACKUP_DIR: folder,
    UNIFI_FLEET_WORKER_LEASE_SECONDS: '3',
    UNIFI_MAX_RETRIES: '0',
  };
  const { call } = openCaller(home);
  const channel = { name: 'ops', type: 'webhook', url: receiver.url('/ops'), confirm: true };
  await call('add_alert_channel', channel);
  receiver.answer = ({ path }) => (path === '/ops' ? 500 : 200);

  const first = home.start('worker', { env });
  await first.until('The alert channel ops failed');
  first.child.kill('SIGKILL');
  await first.done;
  expect(receiver.requests.map(({ path }) => path)).toContain('/alive');

  receiver.answer = () => 200;
  const second = home.start('worker', { env });
  await eventually(() => receiver.titles()).toEqual(['gone: backup failed']);
  second.child.kill('SIGTERM');
  expect((await second.done).code).toBe(0);
  expect(
    readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.unf')),
  ).toHaveLength(1);
});
