// No alert is lost while workers, Redis and PostgreSQL are killed, and none is sent under two ids.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { onCleanUp } from '../support/harness.js';
import { secondsUntil, waitFor } from './cluster.js';

const SITES_IN_A_WAVE = 8;

/** A webhook that refuses everything while `away`, and keeps the messages that it accepts. */
async function startWebhook() {
  const webhook = { away: false, refused: 0, accepted: [] };
  const server = createServer(async (request, reply) => {
    const message = await json(request).catch(() => undefined);
    if (webhook.away || !message) webhook.refused += 1;
    else webhook.accepted.push(message);
    reply.writeHead(webhook.away ? 503 : 200).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onCleanUp(() => server.close().closeAllConnections());
  return Object.assign(webhook, { url: `http://127.0.0.1:${server.address().port}/` });
}

export async function alertsUnderKills(cluster) {
  const { simulator, workers, names, redis, postgres, intervalSeconds } = cluster;
  const webhook = await startWebhook();
  const file = join(cluster.directory, 'webhook-url');
  writeFileSync(file, webhook.url);
  const channel = ['scale', '--type', 'webhook', '--on', 'degraded', '--url-file', file];
  await cluster.unifi(['alert', 'channel', 'add', ...channel, '--confirm']);

  const patience = 10 * intervalSeconds;
  const count = (source) => cluster.count(`unifi.${source}`).catch(() => 0);
  const restart = async (server) => {
    await server.stop();
    await server.start();
  };
  const replaceWorkers = async () => {
    await Promise.all(workers.map((worker) => worker.kill()));
    for (const index of workers.keys()) workers[index] = await cluster.startWorker();
  };
  const troubled = names.slice(-3 * SITES_IN_A_WAVE);
  const setState = (some, state) => {
    for (const name of some) {
      simulator.console(name).sites[0].devices.at(-1).state = state;
    }
  };
  /** Injects the fault while some of a wave's alerts are stored and not yet routed. */
  const wave = async (number, fault) => {
    const some = troubled.slice(number * SITES_IN_A_WAVE, (number + 1) * SITES_IN_A_WAVE);
    setState(some, 'OFFLINE');
    const queued = `alert_queue join unifi.alerts on alerts.id = alert_id join unifi.controllers
      on controllers.id = controller_id where name in ('${some.join("', '")}')`;
    await waitFor('an alert to be queued', async () => (await count(queued)) > 0, patience);
    await fault();
  };
  /** The ids of the messages that have told of a controller. */
  const messagesAbout = (name, status) =>
    new Set(
      webhook.accepted
        .filter((message) => message.status === status)
        .filter(({ alerts }) => alerts.some(({ controller }) => controller === name))
        .map(({ id }) => id),
    );
  const untilAllTold = (status) =>
    secondsUntil(() => troubled.every((name) => messagesAbout(name, status).size > 0), patience);

  webhook.away = true;
  await wave(0, replaceWorkers);
  await wave(1, () => restart(redis));
  await waitFor('a delivery to be refused', () => webhook.refused > 0, patience);
  await wave(2, () => restart(postgres));
  await replaceWorkers();
  webhook.away = false;
  await untilAllTold('firing');

  setState(troubled, 'ONLINE');
  const recovering = "alert_queue where event = 'resolved'";
  await waitFor('a recovery to be queued', async () => (await count(recovering)) > 0, patience);
  await replaceWorkers();
  await untilAllTold('resolved');
  await cluster.unifi(['alert', 'channel', 'remove', 'scale', '--confirm']);

  const told = troubled.flatMap((name) =>
    ['firing', 'resolved'].map((status) => messagesAbout(name, status).size),
  );
  const [lost, doubled] = [told.filter((ids) => ids === 0), told.filter((ids) => ids > 1)];
  const repeats = webhook.accepted.length - new Set(webhook.accepted.map(({ id }) => id)).size;
  return [
    {
      name: 'Alerts and recoveries lost, or sent under two ids',
      target: '0',
      found: `${lost.length} lost, ${doubled.length} doubled (${told.length} in ${webhook.accepted.length} messages, ${repeats} resent)`,
      met: lost.length + doubled.length === 0,
    },
  ];
}
