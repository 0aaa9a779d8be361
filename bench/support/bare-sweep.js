// The floor for a sweep: tuned undici, with pinning, making the given requests and nothing else.
// Usage: node bare-sweep.js CONTROLLERS_FILE PATH...   ({site} stands for the first site's id)
import { readFileSync } from 'node:fs';
import { pinnedClient } from './pinned-client.js';

const AT_ONCE = 128;
const [file, ...paths] = process.argv.slice(2);
const controllers = JSON.parse(readFileSync(file, 'utf8'));

async function ask({ url, api_key, fingerprint }) {
  const client = pinnedClient({ url, fingerprint });
  const replies = [];
  for (const template of paths) {
    const path = template.replace('{site}', replies[0]?.data[0].id);
    const reply = await client.request({ method: 'GET', path, headers: { 'x-api-key': api_key } });
    if (reply.statusCode !== 200) throw new Error(`${path} gave ${reply.statusCode}`);
    replies.push(await reply.body.json());
  }
  await client.destroy();
  return replies;
}

const answers = [];
const queue = controllers.values();
await Promise.all(
  Array.from({ length: AT_ONCE }, async () => {
    for (const controller of queue) answers.push(await ask(controller));
  }),
);
process.stdout.write(JSON.stringify(answers));
