// The floor for a rollout: undici sending recorded requests, phase after phase, and nothing else.
// Usage: node bare-replay.js CONTROLLERS_FILE PHASES_FILE   (a phase maps controllers to requests)
import { readFileSync } from 'node:fs';
import { pinnedClient } from './pinned-client.js';

const AT_ONCE = 128;
const [controllers, phases] = process.argv.slice(2).map((file) => JSON.parse(readFileSync(file)));
const byName = new Map(controllers.map((controller) => [controller.name, controller]));
const clients = new Map();

async function send(name, requests) {
  const controller = byName.get(name);
  if (!clients.has(name)) clients.set(name, pinnedClient(controller));
  const headers = { 'x-api-key': controller.api_key, 'content-type': 'application/json' };
  for (const request of requests) {
    const reply = await clients.get(name).request({ ...request, headers });
    if (reply.statusCode >= 300) throw new Error(`${request.path} gave ${reply.statusCode}`);
    await reply.body.json();
  }
  if (phases.length === 1) await clients.get(name).destroy();
}

for (const phase of phases) {
  const queue = Object.entries(phase).values();
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      for (const [name, requests] of queue) await send(name, requests);
    }),
  );
}
await Promise.all([...clients.values()].map((client) => client.destroy()));
