// Prints the median milliseconds of one POST, through the pipeline and bare. Bundled before it runs.
import { request } from 'undici';
import { localPrincipal } from '../../src/core/auth/identity.ts';
import { callTool } from '../../src/core/pipeline/index.ts';
import { Settings } from '../../src/core/platform/settings/settings.ts';
import { createRuntime } from '../../src/core/app/runtime.ts';

// Under the connector's limit of 100 requests a minute, past which the pipeline would wait.
const [WARM_UP, ROUNDS] = [20, 61];
const [cloudUrl, apiKey, hostId] = process.argv.slice(2);
const path = 'api/s/default/cmd/devmgr';
const body = { cmd: 'set-locate', mac: '02:00:00:00:00:01' };

const data = process.env.UNIFI_DATA_DIR;
const runtime = createRuntime({
  settings: Settings.fromProcess(),
  directories: { config: data, data, cache: data },
  version: '0.0.0',
  longLived: true,
  warn: console.error,
});
const identify = async () => ({ ...(await localPrincipal(runtime)), unattended: 'destructive' });
const caller = { channel: 'stdio', identify };

const contenders = {
  ours: () =>
    callTool(runtime, caller, {
      tool: 'connector_network_post',
      arguments: { console_id: hostId, path, body, confirm: true },
      signal: new AbortController().signal,
    }),
  async bare() {
    const reply = await request(
      `${cloudUrl}/v1/connector/consoles/${hostId}/proxy/network/${path}`,
      {
        method: 'POST',
        headers: { 'x-api-key': apiKey, 'content-type': 'application/json' },
        body: JSON.stringify(body),
      },
    );
    if (reply.statusCode !== 200) throw new Error(await reply.body.text());
    await reply.body.json();
  },
};

const times = { ours: [], bare: [] };
for (let round = -WARM_UP; round < ROUNDS; round++) {
  for (const [name, send] of Object.entries(contenders)) {
    const started = performance.now();
    await send();
    if (round >= 0) times[name].push(performance.now() - started);
  }
}
await runtime.close();
const median = (values) => values.sort((one, other) => one - other)[(ROUNDS - 1) / 2];
console.log(JSON.stringify({ ours: median(times.ours), bare: median(times.bare) }));
