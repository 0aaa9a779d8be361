import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.ts';

const CORE = join(ROOT, 'src/core');
const EXPORTED_TYPE = /^export (?:abstract )?(?:type|interface|class|enum) (\w+)/gm;

test("an exported type's name is unique in core, so that a search for it finds one thing", () => {
  const sources = readdirSync(CORE, { recursive: true }).filter((file) => file.endsWith('.ts'));
  const filesByName = new Map();
  for (const file of sources) {
    for (const [, name] of readFileSync(join(CORE, file), 'utf8').matchAll(EXPORTED_TYPE)) {
      filesByName.set(name, [...(filesByName.get(name) ?? []), file]);
    }
  }
  expect(filesByName.get('Runtime')).toEqual([join('platform', 'runtime.ts')]);
  expect([...filesByName].filter(([, files]) => files.length > 1)).toEqual([]);
});
