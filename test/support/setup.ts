// Runs before each test file. Files share a process, so each leaves it as it found it.
import fc from 'fast-check';
import { afterAll, vi } from 'vitest';
import { cleanUp } from './cleanup.ts';
import './loopback-only.cjs';
import { killBusyProcesses } from './warm-pool.ts';

process.env.UNIFI_CLOUD_API_URL = 'http://127.0.0.1:9';
fc.configureGlobal({ seed: 20261225 });

afterAll(async () => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  await killBusyProcesses();
  await cleanUp();
});
