// A record has a line for each tool: its name, then the fields that it has returned, with their types.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { isObject } from '../../src/core/util/values.ts';

const typeOf = (value) => (Array.isArray(value) ? 'list' : typeof value);
const fieldsOf = (object, prefix) =>
  Object.entries(object)
    .filter(([, value]) => value !== undefined)
    .flatMap(([name, value]) => [
      prefix + name,
      value !== null && `${prefix}${name}:${typeOf(value)}`,
    ])
    .filter(Boolean);

export class ResultShapes {
  #byTool = new Map();

  /** Takes a result's own fields and those of its rows. What lies deeper is mostly the vendor's. */
  add(tool, result) {
    const rows = Array.isArray(result.data) ? result.data.filter(isObject) : [];
    const facts = [...fieldsOf(result, ''), ...rows.flatMap((row) => fieldsOf(row, 'data.'))];
    this.#byTool.set(tool, new Set([...(this.#byTool.get(tool) ?? []), ...facts]));
  }

  has(tool) {
    return this.#byTool.has(tool);
  }

  /** `-u` records new fields, and cannot hide the loss of an old one. */
  async expectToKeep(recordName) {
    const record = new URL(recordName, import.meta.url);
    const released = readFileSync(record, 'utf8').split('\n').filter(Boolean);
    const lost = released.flatMap((line) => {
      const [tool, ...facts] = line.split(' ');
      return facts
        .filter((fact) => !this.#byTool.get(tool)?.has(fact))
        .map((fact) => `${tool} ${fact}`);
    });
    expect(lost).toEqual([]);
    const lines = [...this.#byTool].map(
      ([tool, facts]) => `${tool} ${[...facts].sort().join(' ')}\n`,
    );
    await expect(lines.sort().join('')).toMatchFileSnapshot(record.pathname);
  }
}
