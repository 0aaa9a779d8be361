import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const testFilesWith = (pattern) =>
  readdirSync(new URL('test', import.meta.url), { recursive: true })
    .filter((path) => path.endsWith('.test.ts'))
    .map((path) => `test/${path}`)
    .filter((path) => pattern.test(readFileSync(new URL(path, import.meta.url), 'utf8')));

/** A mock of a module, or nock's patch of Node's HTTP clients, would outlive the file that made it. */
const isolated = testFilesWith(/\bvi\.(mock|doMock|resetModules)\(|'nock'/);

const common = {
  setupFiles: ['test/support/setup.ts'],
  tags: [{ name: 'stress', description: 'A full-size run, left to `npm run stress`' }],
  // Many tests start the built program several times, on machines of any speed.
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

export default defineConfig(({ mode }) => {
  // A file sets up its fleet even when all its tests are filtered out, so such files are left out.
  const files = testFilesWith(mode === 'stress' ? /'stress'/ : /^/);
  const project = (name, isolate) => {
    const include = files.filter((file) => isolated.includes(file) === isolate);
    return { test: { ...common, name, include, isolate } };
  };
  return {
    test: {
      tags: common.tags,
      // Tests of leases, retries and time limits mostly wait.
      maxWorkers: availableParallelism() + 2,
      experimental: { fsModuleCache: true, fsModuleCachePath: '.cache/vitest' },
      // Importing the source costs more than most files' tests, so a worker does it once.
      projects: [project('shared', false), project('isolated', true)],
    },
  };
});
