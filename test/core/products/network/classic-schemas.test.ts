import { describe, expect, it } from 'vitest';
import { deriveClassicSchemas } from '../../../../scripts/derive-classic-schemas.js';
import { classicSchema } from '../../../../src/core/products/network/classic-schema.ts';
import { edit } from '../../../../src/core/resources/edits.ts';
import { problemsOf, unlistedWarnings } from '../../../../src/core/resources/schema.ts';
import { classicViolations } from '../../../support/classic-specs.ts';
import { haveSpecs, readSpec } from '../../../support/specs.ts';

const messages = async (name, value) =>
  problemsOf(await classicSchema(name), value).map((one) => `${one.path.join('.')} ${one.message}`);

describe('the classic schemas', () => {
  it.skipIf(!haveSpecs)('are what the script derives', async () => {
    for (const [name, schema] of Object.entries(deriveClassicSchemas(readSpec('classic-fields')))) {
      expect(await classicSchema(name), name).toEqual(schema);
    }
  });

  it.each([
    ['networkconf', { vlan: 5000 }, 'vlan must be a whole number of 2 to 4018'],
    ['networkconf', { dhcpd_dns_1: '9.9.9.9.9' }, 'dhcpd_dns_1 must be an IPv4 address'],
    [
      'usergroup',
      { qos_rate_max_up: 1 },
      'qos_rate_max_up must be a whole number of -1, or 2 to 100000',
    ],
    ['firewallrule', { rule_index: 3000 }, 'rule_index must be a whole number matching'],
    ['portforward', { dst_port: '99999' }, 'dst_port must be ports'],
    ['portforward', { dst_port: `${'1'.repeat(200)}x` }, 'dst_port must be ports'],
    ['device', { radio_table: [{ channel: 15 }] }, 'radio_table.0.channel must be a channel'],
    ['setting', { mgmt: { auto_upgrade: 'yes' } }, 'mgmt.auto_upgrade must be true or false'],
  ])('refuse in %s %j', async (name, value, message) => {
    expect(await messages(name, value)).toEqual([expect.stringContaining(message)]);
  });

  it.each([
    ['networkconf', { vlan: '', dhcpd_dns_1: '' }],
    ['portforward', { dst_port: '80,8000-8080' }],
    ['device', { radio_table: [{ channel: 36 }, { channel: 'auto' }] }],
  ])('allow in %s %j', async (name, value) => {
    expect(await messages(name, value)).toEqual([]);
  });

  it('warn of a newer field or value, unless the controller already has it', async () => {
    const schema = await classicSchema('wlanconf');
    const wanted = { hide_sid: true, security: 'wpa4', future: 1 };
    expect(problemsOf(schema, wanted)).toEqual([]);
    expect(unlistedWarnings(schema, wanted, { future: 0 })).toEqual([
      expect.stringContaining('hide_sid is not a known field (did you mean hide_ssid?)'),
      expect.stringContaining('security is not one of'),
    ]);
  });

  it("give --set values their field's type", async () => {
    const set = { name: '2024', dtim_na: '3', is_guest: 'true', wlan_bands: '2g,5G' };
    expect(edit({}, { set }, {}, await classicSchema('wlanconf')).wanted).toEqual({
      name: '2024',
      dtim_na: 3,
      is_guest: true,
      wlan_bands: ['2g', '5g'],
    });
  });
});

it.skipIf(!haveSpecs).each([
  ['PUT /api/s/a/rest/networkconf/1', { vlan: 1 }, 'vlan may not be 1'],
  ['PUT /api/s/a/set/setting/ntp', { server: 'x' }, 'server is not a field'],
  ['PUT /api/s/a/rest/device/1', { port_overrides: [{ port_idx: '1' }] }, 'port_idx may not be'],
  ['PUT /v2/api/site/a/firewall/zone/1', { zone_key: 'dmz' }, 'zone_key is refused'],
  ['DELETE /api/s/a/rest/user/1', undefined, 'is not a known route'],
])('classicViolations finds fault with %s', (route, body, problem) => {
  const [method, path] = route.split(' ');
  expect(classicViolations([{ method, path, body }])).toEqual([expect.stringContaining(problem)]);
});
