import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import {
  backUpFleet,
  reviewSecurity,
} from '../../../../src/core/features/worker/fleet-task-runs.ts';
import { wifiOf } from '../../../../src/simulator/state/configuration.ts';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { takeSnapshot } from '../config/take-snapshot.ts';
import { EVERYWHERE, openFleet, shops } from '../rollout/support.ts';
import { NEVER, openWorker, watch } from './support.ts';

const HIDE = { broadcast_id: 'Guest', hidden: true };

it('alerts on a halted rollout until it is aborted', async () => {
  const fleet = await openFleet(shops(2));
  const { sim, receiver, send } = await watch(fleet);
  sim.failNext({ method: 'PUT' }, { status: 400 });
  const { id } = await fleet.apply('update_wifi_broadcast', { ...EVERYWHERE, ...HIDE });
  await send();
  await fleet.apply('abort_rollout', { rollout_id: id });
  await send();
  const title = `shop-1: rollout ${id.slice(0, 8)} halted`;
  expect(receiver.titles()).toEqual([title, `Resolved: ${title}`]);
  expect(receiver.at('/ops')[0].lines.at(-1)).toBe(`Next: unifi rollout status ${id.slice(0, 8)}`);
});

it('says nothing of a device while a rollout upgrades it', async () => {
  const fleet = await openFleet(shops(1, { restartMs: 600_000 }));
  const { sim, check, call } = await watch(fleet);
  const stop = new AbortController();
  const input = { ...EVERYWHERE, confirm: true };
  const running = fleet.call('fleet_upgrade', input, { signal: stop.signal }).catch(() => {});
  await fleet.until({ counts: { underway: 1 } });
  await expect.poll(() => sim.device('shop-1', 'Lobby AP').state).not.toBe('ONLINE');
  sim.device('shop-1', 'Lobby AP').state = 'OFFLINE';
  await check();
  expect((await call('fleet_health', { cached: true })).data[0].health).toBe('degraded');
  expect((await call('list_alerts')).data).toEqual([]);
  stop.abort();
  await running;
});

it('alerts on a pending approval until it is decided or expires', async () => {
  const { home, receiver, send, apply, skip, tidy } = await watch(
    await startFleet({ consoles: [{ name: 'office' }] }),
  );
  const model = openCaller(home, { guarded: true, caller: { channel: 'stdio' } });
  const request = async (name) => {
    const input = { controller: 'office', device_id: 'Lobby AP', name, confirm: true };
    const { details } = await model.call('rename_device', input).catch((error) => error);
    await send();
    return details.approval_id;
  };
  const approval_id = await request('Hall AP');
  await request('Hall AP');
  await apply('deny_change', { approval_id });
  await request('Yard AP');
  skip(7 * 86_400);
  await tidy();
  await send();
  const messages = receiver.at('/ops');
  expect(messages[0].lines.at(-1)).toBe(`Next: unifi approval show ${approval_id}`);
  const statuses = messages.map(({ status }) => status);
  expect(statuses.toSorted()).toEqual(['firing', 'firing', 'resolved', 'resolved']);
});

it('alerts on a configuration change made elsewhere, and not on our own', async () => {
  const { sim, runtime, receiver, apply, skip, send } = await watch(
    await startFleet({ consoles: [{ name: 'office' }] }),
  );
  const snapshot = async () => {
    await takeSnapshot(runtime, 'office');
    skip(120);
    await send();
  };
  await takeSnapshot(runtime, 'office');
  await apply('update_wifi_broadcast', { controller: 'office', ...HIDE });
  await snapshot();
  expect(receiver.titles()).toEqual([]);
  wifiOf(sim.site('office'))[0].hideName = true;
  await snapshot();
  expect(receiver.titles()).toEqual(['office: configuration changed elsewhere']);
});

it('alerts on a failed backup once, and on its recovery', async () => {
  const fleet = await startFleet({ consoles: shops(2) });
  const { sim, home, receiver, send } = await watch(fleet);
  const backUp = async (folder = 'backups') => {
    home.env.UNIFI_FLEET_WORKER_BACKUP_DIR = join(home.directory, folder);
    await backUpFleet((await openWorker(home)).deps, NEVER);
    await send();
  };
  await sim.kill('shop-2');
  await backUp();
  await backUp();
  await sim.revive('shop-2');
  await backUp();
  writeFileSync(join(home.directory, 'a-file'), '');
  await backUp('a-file/below');
  expect(receiver.titles()).toEqual([
    'shop-2: backup failed',
    'Resolved: shop-2: backup failed',
    'backup failed',
  ]);
});

it('alerts on a new high finding once, and keeps it open while it cannot be checked', async () => {
  const { sim, deps, receiver, send } = await watch(
    await startFleet({ consoles: [{ name: 'office' }] }),
  );
  const review = async () => {
    receiver.requests.length = 0;
    await reviewSecurity(deps, NEVER);
    await send();
    return receiver.titles();
  };
  await review();
  const [staff] = wifiOf(sim.site('office'));
  const secured = staff.securityConfiguration;
  staff.securityConfiguration = { type: 'OPEN' };
  const title = 'office: high security finding (open-wifi)';
  expect(await review()).toEqual([title]);
  expect(await review()).toEqual([]);
  await sim.kill('office');
  expect(await review()).toEqual([]);
  await sim.revive('office');
  staff.securityConfiguration = secured;
  expect(await review()).toEqual([`Resolved: ${title}`]);
});
