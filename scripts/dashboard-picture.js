// Writes docs/dashboard.svg: the screen of `unifi dashboard --demo`, as a terminal shows it.
// Build first, then run `node scripts/dashboard-picture.js`.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { KEYS, startOnTerminal } from './emulated-terminal.js';
import { terminalSvg } from './terminal-svg.js';

const SCREEN = { columns: 124, rows: 33 };
const DESCRIPTION = 'The dashboard: sites worst first, open alerts, a rollout and an approval';
const pathOf = (relative) => fileURLToPath(new URL(`../${relative}`, import.meta.url));
const program = pathOf('bin/run.js');

const home = mkdtempSync(join(tmpdir(), 'unifi-picture-'));
const env = {
  PATH: process.env.PATH,
  UNIFI_DATA_DIR: home,
  UNIFI_CONFIG_DIR: home,
  UNIFI_CACHE_DIR: home,
  UNIFI_CLOUD_API_URL: 'http://127.0.0.1:9',
};
const run = (...words) =>
  JSON.parse(execFileSync(process.execPath, [program, ...words, '--demo', '--json'], { env }));
const start = (...words) =>
  startOnTerminal([process.execPath, program, ...words, '--demo'], { env, ...SCREEN });

/** An AI client asks for a change, which then awaits a person. */
async function requestApproval() {
  const { token } = run('token', 'create', 'assistant', '--role', 'admin', '--confirm');
  const client = new Client({ name: 'assistant', version: '1' });
  const args = [program, 'mcp', 'serve', '--demo'];
  const server = {
    command: process.execPath,
    args,
    env: { ...env, UNIFI_TOKEN: token },
    stderr: 'ignore',
  };
  await client.connect(new StdioClientTransport(server));
  const input = { site_id: 'Millbrook School', device_id: 'Office AP', confirm: true };
  await client.callTool({ name: 'restart_device', arguments: input });
  await client.close();
}

const running = [];
try {
  await requestApproval();
  const upgrade = ['fleet', 'upgrade', '-c', 'alder-law', '-c', 'hosted', '--all-sites'];
  running.push(start('worker'), start(...upgrade, '--soak', '1h', '--confirm'));
  const dashboard = start('dashboard', '--interval', '2s');
  running.push(dashboard);
  await dashboard.until(/snapshots \d/, /running +█/, /1 waiting/);
  writeFileSync(pathOf('docs/dashboard.svg'), terminalSvg(dashboard.emulator, DESCRIPTION));
} finally {
  for (const terminal of running) terminal.type(KEYS.ctrl('c'));
  await Promise.all(running.map(({ exited }) => exited));
  rmSync(home, { recursive: true });
}
