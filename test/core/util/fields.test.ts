import { expect, test } from 'vitest';
import { rowsOf, selectFields, valueAt } from '../../../src/core/util/fields.ts';
import { fold, nearest } from '../../../src/core/util/nearest.ts';

const device = { id: 1, uplink: { port: 2, speed: 1000 }, labels: { 'acme.tier': 'gold' } };

test('a dotted path reaches own fields only, whose names may hold dots', () => {
  expect(valueAt(device, 'uplink.port')).toBe(2);
  expect(valueAt(device, 'labels.acme.tier')).toBe('gold');
  for (const path of ['constructor', 'id.x', '', '.'])
    expect(valueAt(device, path)).toBeUndefined();
  expect(rowsOf(device)).toBeUndefined();
});

test('selection keeps the envelope and the nesting', () => {
  const list = { count: 3, data: [device, { id: 2, uplink: null }, { id: 3 }], errors: [] };
  expect(selectFields(list, ['uplink.port', 'id'])).toEqual({
    count: 3,
    data: [{ uplink: { port: 2 }, id: 1 }, { uplink: null, id: 2 }, { id: 3 }],
    errors: [],
  });
  expect(selectFields(device, ['uplink.port', 'uplink'])).toEqual({ uplink: device.uplink });
  expect(selectFields({ count: 0, data: [] }, ['any'])).toEqual({ count: 0, data: [] });
});

test('a mistyped field gets the valid ones', () => {
  expect(() => selectFields(device, ['uplink.prot'])).toThrow(
    expect.objectContaining({
      code: 'invalid_input',
      hint: 'Did you mean uplink.port? The fields are: id, uplink, labels.',
    }),
  );
});

test('suggestions ignore accents and case, and count slips and parts', () => {
  const names = ['Café Müller', 'warehouse-north', 'warehouse', 'hq'];
  expect(fold('Große Straße, ÅRHUS, Łódź')).toBe('grosse strasse, arhus, lodz');
  expect(nearest('MULLER', names)).toEqual(['Café Müller']);
  expect(nearest('warehous', names)).toEqual(['warehouse', 'warehouse-north']);
  expect(nearest('wraehouse', names, 1)).toEqual(['warehouse']);
  expect(nearest('zebra', names)).toEqual([]);
});
