// `--demo`: the simulated fleet, served from this process, with a registry of its own.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRuntime } from '../core/app/runtime.ts';
import { callTool } from '../core/pipeline/index.ts';
import { NO_ROUTE } from '../core/platform/http/address.ts';
import { type Directories, Runtime, type RuntimeOptions } from '../core/platform/runtime.ts';
import { Settings } from '../core/platform/settings/settings.ts';
import { storeService } from '../core/platform/store/service.ts';
import { hasCode } from '../core/util/errors.ts';
import type { JsonObject } from '../core/util/values.ts';
import { type Demo, openDemo } from '../simulator/demo.ts';
import { localCaller } from './local-caller.ts';

/** Settings that would lead to the user's own fleet, store or keys. */
const REAL_WORLD = [
  'UNIFI_API_KEY',
  'UNIFI_CONTROLLER',
  'UNIFI_FLEET_CREDENTIAL_KEY',
  'UNIFI_AUDIT_CHAIN_KEY',
  'UNIFI_DATABASE_URL',
  'UNIFI_REDIS_URL',
  'HTTPS_PROXY',
  'HTTP_PROXY',
];

export function demoDirectory({ data }: Directories): string {
  return join(data, 'demo');
}

export async function demoRuntime(base: RuntimeOptions): Promise<Runtime> {
  const directory = demoDirectory(base.directories);
  const demo = await openDemo(directory);
  const options: RuntimeOptions = {
    ...base,
    settings: base.settings.with({
      ...Object.fromEntries(REAL_WORLD.map((name) => [name, ''])),
      // A simulated device is back from a restart in a moment.
      UNIFI_WAIT_INTERVAL: '0.4',
    }),
    directories: { config: directory, data: directory, cache: directory },
    addressOverride: (hostname) => demo.addressOverride(hostname) ?? NO_ROUTE,
  };
  const marker = join(directory, 'registered');
  if (!existsSync(marker)) {
    await register(demo, options);
    writeFileSync(marker, '', { mode: 0o600 });
  }
  const runtime = createRuntime(options);
  runtime.onClose(demo.close);
  return runtime;
}

/**
 * Imports the fleet and seeds its history, regardless of the role or mode of the user's own run.
 */
async function register(demo: Demo, options: RuntimeOptions): Promise<void> {
  const runtime = createRuntime({ ...options, settings: new Settings({}) });
  const { signal } = new AbortController();
  const call = (tool: string, input: JsonObject) =>
    callTool(runtime, localCaller(runtime), { tool, arguments: input, signal });
  try {
    const content = JSON.stringify(demo.controllers);
    await call('import_controllers', { content, source: 'demo.json', confirm: true }).catch(
      (error: unknown) => {
        // Another first run got there first.
        if (!hasCode(error, 'conflict')) throw error;
      },
    );
    await call('fleet_health', { fresh: true });
    for (const { site, labels } of demo.siteLabels) {
      await call('label_site', { site_id: site, labels, confirm: true });
    }
    // The user did not make those changes, so `undo` should not offer them.
    const store = await runtime.use(storeService);
    const setUp = ['import_controllers', 'label_site'];
    await store.write((writer) =>
      writer.deleteFrom('journal').where('tool', 'in', setUp).execute(),
    );
    await (await import('./demo-history.ts')).seedHistory(runtime);
  } finally {
    await runtime.close();
  }
}
