// What people type after --set and --subnet is open-ended.
import fc from 'fast-check';
import { BlockList } from 'node:net';
import { expect, test } from 'vitest';
import { networkShapes } from '../../../../src/core/products/network/schemas.generated.ts';
import { parseSubnet, usualDhcpRange } from '../../../../src/core/products/network/addresses.ts';
import { conform } from '../../../../src/core/resources/conform.ts';
import { edit } from '../../../../src/core/resources/edits.ts';
import { UnifiError } from '../../../../src/core/util/errors.ts';
import { haveSpecs, specViolations } from '../../../support/specs.ts';

const SEEDED = { seed: 9, numRuns: 2000 };
const ID = '88f7af54-98f8-306a-a1c7-c9349722b1f6';

test.skipIf(!haveSpecs)('a --set is refused clearly, or gives a body that the spec accepts', () => {
  const shape = networkShapes['PUT /v1/sites/{id}/traffic-matching-lists/{id}'];
  const path = `/proxy/network/integration/v1/sites/${ID}/traffic-matching-lists/${ID}`;
  const original = { type: 'PORTS', name: 'Web', items: [{ type: 'PORT_NUMBER', value: 80 }] };
  const fields = fc.oneof(
    fc.constantFrom('name', 'type', 'items', 'items.0', 'items.1', 'items.0.value', 'items.0.type'),
    fc
      .array(
        fc.constantFrom('items', 'name', '0', '7', '-1', '', '__proto__', 'constructor', 'x'),
        {
          minLength: 1,
          maxLength: 3,
        },
      )
      .map((keys) => keys.join('.')),
  );
  const words = fc.constantFrom(
    'null',
    'ports',
    'PORT_NUMBER_RANGE',
    JSON.stringify(original.items[0]),
  );
  const values = fc.oneof(words, fc.string(), fc.json({ maxDepth: 2 }), fc.nat(70_000).map(String));

  let accepted = 0;
  const setOne = (field, value) => {
    const before = structuredClone(original);
    try {
      const edited = edit(before, { set: { [field]: value } }, {}, shape);
      const { wanted: body } = conform({ shape, before, defaults: {}, ...edited });
      expect(specViolations([{ method: 'PUT', path, body }])).toEqual([]);
      accepted++;
    } catch (error) {
      if (!(error instanceof UnifiError)) throw error;
    }
    expect(before).toEqual(original);
    expect(Object.keys(Object.prototype)).toEqual([]);
  };
  fc.assert(fc.property(fields, values, setOne), SEEDED);
  expect(accepted).toBeGreaterThan(100);
});

test("a new subnet's leases lie within it, clear of its gateway and its ends", () => {
  const check = (address, prefix) => {
    const size = 2 ** (32 - prefix);
    const place = (one) => Buffer.from(one.split('.').map(Number)).readUInt32BE() % size;
    const parse = () => parseSubnet(`${address}/${prefix}`);
    if (place(address) === size - 1) return void expect(parse).toThrow('broadcast');

    const { hostIpAddress: gateway } = parse();
    const { start, stop } = usualDhcpRange(parse());
    const [whole, leases] = [new BlockList(), new BlockList()];
    whole.addSubnet(address, prefix);
    leases.addRange(start, stop);
    const isUsable = (one) => whole.check(one) && place(one) > 0 && place(one) < size - 1;
    expect([start, stop, gateway].filter((one) => !isUsable(one))).toEqual([]);
    expect(leases.check(gateway)).toBe(false);
  };
  fc.assert(fc.property(fc.ipV4(), fc.integer({ min: 8, max: 30 }), check), SEEDED);
});
