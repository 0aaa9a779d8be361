import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generatedFiles } from '../scripts/generated/index.js';
import { ROOT } from './support/cli.ts';

test.each(Object.keys(generatedFiles))('%s is what `npm run generate` writes', async (path) => {
  const lines = (text) => text.split('\n');
  const checkedIn = readFileSync(join(ROOT, path), 'utf8');
  expect(lines(checkedIn)).toEqual(lines(await generatedFiles[path]()));
});
