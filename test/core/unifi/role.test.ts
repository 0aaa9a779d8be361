import { expect, test } from 'vitest';
import { roleOf } from '../../../src/core/unifi/role.ts';

test.each([
  [{ model: 'UDMB', type: 'uap' }, 'ap'],
  [{ model: 'UDMB', type: 'udm' }, 'ap'],
  [{ model: 'UAP-BeaconHD', features: ['accessPoint'] }, 'ap'],
  [{ model: 'UX', type: 'udm' }, 'gateway'],
  [{ model: 'UX', type: 'udm', mode: 'mesh' }, 'ap'],
  [{ model: 'UDMA69B', type: 'udm', mode: 'mesh' }, 'ap'],
  [{ model: 'UDMA69B', features: ['accessPoint'] }, 'ap'],
  [{ model: 'UDR7', features: ['switching', 'accessPoint'] }, 'gateway'],
  [{ model: 'NEWMODEL', type: 'ucg' }, 'gateway'],
  [{ model: 'UP1', type: 'uap' }, 'other'],
  [{ model: 'UP6', features: ['accessPoint'] }, 'other'],
  [{ model: 'USP Strip', features: ['accessPoint'] }, 'other'],
  [{ model: 'ULTE', type: 'uap' }, 'other'],
  [{ model: 'USPPDUP', type: 'usw' }, 'other'],
  [{ model: 'UBB', type: 'ubb' }, 'other'],
  [{ model: 'U6IW', features: ['switching', 'accessPoint'] }, 'ap'],
  [{ model: 'USPM16P' }, 'switch'],
  [{ model: 'USG-Pro-4' }, 'gateway'],
  [{ model: 'UCXG' }, 'ap'],
  [{ model: null }, 'other'],
])('%j is %s', (evidence, role) => {
  expect(roleOf(evidence)).toBe(role);
});
