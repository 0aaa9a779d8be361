// The names, parameters, tiers and modules that users of enuno/unifi-mcp-server rely on.
import { describe, expect, test } from 'vitest';
import { findEntry } from '../../src/core/tool/catalogue.ts';
import { haveSpecs, readContract } from '../support/specs.ts';

const contract = haveSpecs ? readContract() : [];

/** `boolean|string` is published as a boolean, and the pipeline accepts the words as well. */
function jsonType(type) {
  if (type.endsWith('[]')) return 'array';
  return type.startsWith('Record<') ? 'object' : type.split('|')[0];
}

/** Published as lists. The pipeline takes one bare item for any list. */
const GROWN_INTO_LISTS = ['fleet_health.health'];

describe.skipIf(!haveSpecs)('the tool contract', () => {
  test('has 89 tools', () => {
    expect(new Set(contract.map(({ name }) => name)).size).toBe(89);
  });

  test.each(contract)('$name', ({ name, module, tier, params }) => {
    const types = params.map((param) => {
      const schema = { type: jsonType(param.type) };
      const isList = GROWN_INTO_LISTS.includes(`${name}.${param.name}`);
      return [param.name, isList ? { type: 'array', items: schema } : schema];
    });
    expect(findEntry(name)).toMatchObject({
      // An alias of list_sites, whose module the contract also fixes.
      module: name === 'list_integration_sites' ? 'sites' : module,
      tier,
      command: expect.any(String),
      inputSchema: { properties: Object.fromEntries(types) },
    });
  });

  test('only the Integration tools go by a shorter name', () => {
    const names = contract.map(({ name }) => name);
    expect(names.map((name) => findEntry(name).name)).toEqual(
      names.map((name) => name.replace('integration_', '')),
    );
  });

  test('no tool needs an argument that the contract does not have', () => {
    const extra = contract.flatMap(({ name, params }) =>
      (findEntry(name).inputSchema.required ?? [])
        .filter((required) => !params.some((param) => param.name === required))
        .map((required) => `${name}.${required}`),
    );
    expect(extra).toEqual([]);
  });
});
