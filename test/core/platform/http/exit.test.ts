import { build } from 'esbuild';
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { json, serve, silentServer } from './support.ts';

// It never calls close(), and every wait in it is an hour long.
const PROGRAM = `
  import { Settings } from '../../../../src/core/platform/settings/settings.ts';
  import { Clients } from '../../../../src/core/unifi/clients.ts';
  const settings = new Settings({ UNIFI_REQUEST_TIMEOUT: '1h', UNIFI_RETRY_TOTAL_TIMEOUT: '2h' });
  const clients = new Clients({ settings });
  const stop = new AbortController();
  setTimeout(() => stop.abort(new Error('stopped')), 1000);
  const ask = (url) => clients
    .cloud({ id: url, url, type: 'local', credential: () => ({ apiKey: 'k' }) }, stop)
    .request({ path: '/' })
    .catch((error) => error.message);
  const urls = process.argv.slice(2).flatMap((url) => Array(20).fill(url));
  Promise.all(urls.map(ask)).then((outcomes) => console.log([...new Set(outcomes)].join()));
`;

test('after an abort, nothing keeps the process alive and nothing warns', async () => {
  const directory = mkdtempSync(join(tmpdir(), 'unifi-exit-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const outfile = join(directory, 'program.cjs');
  const stdin = { contents: PROGRAM, resolveDir: import.meta.dirname };
  await build({ stdin, outfile, bundle: true, platform: 'node' });

  const urls = [
    `https://127.0.0.1:${(await silentServer()).port}`,
    (await serve(() => {})).url,
    (await serve((_, response) => json(response, {}, 429, { 'retry-after': '3600' }))).url,
  ];
  const output = await promisify(execFile)(process.execPath, [outfile, ...urls], {
    timeout: 60_000,
  });
  expect(output).toEqual({ stdout: 'stopped\n', stderr: '' });
});
