import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

const testFolder = new URL('test/', import.meta.url);

/** A mock of a module, or nock's patch of Node's HTTP clients, would outlive the file that made it. */
const CHANGES_MODULES = /\bvi\.(mock|doMock|resetModules)\(|'nock'/;
const isolated = readdirSync(testFolder, { recursive: true })
  .filter((path) => path.endsWith('.test.ts'))
  .filter((path) => CHANGES_MODULES.test(readFileSync(new URL(path, testFolder), 'utf8')))
  .map((path) => `test/${path}`);

const common = {
  setupFiles: ['test/support/setup.ts'],
  // Many tests start the built program several times, on machines of any speed.
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

export default defineConfig({
  test: {
    maxWorkers: '100%',
    experimental: { fsModuleCache: true, fsModuleCachePath: '.cache/vitest' },
    projects: [
      // Importing the source costs more than most files' tests, so a worker does it once.
      {
        test: {
          ...common,
          name: 'shared',
          include: ['test/**/*.test.ts'],
          exclude: isolated,
          isolate: false,
        },
      },
      { test: { ...common, name: 'isolated', include: isolated } },
    ],
  },
});
