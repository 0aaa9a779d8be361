import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { LAZY_OPTIMISER } from './test/support/warm-pool.ts';

const testFiles = readdirSync(new URL('test', import.meta.url), { recursive: true })
  .filter((path) => path.endsWith('.test.ts'))
  .map((path) => `test/${path}`);
const holds = (path, pattern) => pattern.test(readFileSync(new URL(path, import.meta.url), 'utf8'));

/** A mock of a module, or nock's patch of Node's HTTP clients, would outlive the file that made it. */
const needsIsolation = (file) => holds(file, /\bvi\.(mock|doMock|resetModules)\(|'nock'/);
const isAllStress = (file) => holds(file, /@module-tag stress/);
const hasStress = (file) => isAllStress(file) || holds(file, /'stress'/);

const common = {
  setupFiles: ['test/support/setup.ts'],
  tags: [{ name: 'stress', description: 'A full-size run, left to `npm run stress`' }],
  execArgv: LAZY_OPTIMISER,
  // Many tests start the built program several times, on machines of any speed.
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

export default defineConfig(({ mode }) => {
  const isStress = mode === 'stress';
  // A file sets up its fleet even when all its tests are filtered out, so such files are left out.
  const files = testFiles.filter((file) => (isStress ? hasStress(file) : !isAllStress(file)));
  const project = (name, isolate) => {
    const include = files.filter((file) => needsIsolation(file) === isolate);
    return { test: { ...common, name, include, isolate } };
  };
  return {
    test: {
      tags: common.tags,
      // Tests of leases, retries and time limits mostly wait, and `stress` has most of those.
      maxWorkers: availableParallelism() + (isStress ? 2 : 1),
      experimental: { fsModuleCache: true, fsModuleCachePath: '.cache/vitest' },
      // Importing the source costs more than most files' tests, so a worker does it once.
      projects: [project('shared', false), project('isolated', true)],
    },
  };
});
