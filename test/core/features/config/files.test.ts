// The file format: what is accepted as people type it, and how mistakes are reported.
import { describe, expect, test } from 'vitest';
import { failure, openFleet } from '../rollout/support.ts';

const { call } = await openFleet([{ name: 'shop-1', labels: { kind: 'shop', number: '7' } }]);
const ALL = 'select: all\n';
const SHOPS = 'select: {labels: {kind: shop}}\n';
const ONE = 'select: {sites: [{controller: shop-1, site: default}]}\n';

const problemsIn = async (documents, tool = 'validate_config') =>
  (await failure(call(tool, { documents }))).details.problems;

const wanted = async (documents) =>
  (await call('diff_config', { documents })).data.map(({ name, field, wanted, source }) => [
    name,
    field,
    wanted,
    source,
  ]);

describe('YAML as people type it', () => {
  test('names that look like other things stay text, through CRLF, a BOM, anchors and documents', async () => {
    const text = `\uFEFF${ALL}x-usual: &usual {network: Office, security: open}
wifi:
  no: {<<: *usual}
  2024: *usual
---
${ALL}wifi:
  007: {network: Office, hidden: yes}
  1.10:
---
`.replaceAll('\n', '\r\n');
    const names = (await wanted({ 'a.yaml': text })).map(([name]) => name);
    expect(names).toEqual(['no', '2024', '007', '1.10']);
  });

  test('a value takes the type of its flag or field', async () => {
    const text = `${ALL}networks:\n  Office: {domain: 007, dns: 9.9.9.9, lease: 2h, vlan: '21'}`;
    expect(
      (await wanted({ 'a.yaml': text })).map(([, field, value]) => [field, value]).sort(),
    ).toEqual([
      ['dns', ['9.9.9.9']],
      ['domain', '007'],
      ['lease', 7200],
      ['vlan', 21],
    ]);
  });

  test('anchors or variables that multiply are refused quickly', async () => {
    const levels = (item) =>
      Array.from(
        { length: 12 },
        (_, at) => `  v${at + 1}: &v${at + 1} [${Array(9).fill(item(at))}]`,
      ).join('\n');
    const anchors = `${ALL}vars:\n  v0: &v0 x\n${levels((at) => `*v${at}`)}`;
    expect((await failure(call('validate_config', { documents: { a: anchors } }))).code).toBe(
      'limit_exceeded',
    );
    const variables = `${ALL}vars:\n  v0: x\n${levels((at) => `'\${v${at}}'`)}\nnetworks: {A: {dns: '\${v12}'}}`;
    expect(await problemsIn({ a: variables })).toEqual([
      expect.stringContaining('expand to too much'),
    ]);
  });
});

describe('layers', () => {
  test('merge by name and field, and a difference names the line that asks for it', async () => {
    const documents = {
      'site.yaml': `${ONE}vars: {resolver: 1.1.1.1}`,
      'shops.yaml': `${SHOPS}networks:\n  Office:\n    vlan: 2\${labels.number}`,
      'all.yaml': `${ALL}vars: {resolver: 9.9.9.9}\nnetworks:\n  Office:\n    vlan: 99\n    dns: ['\${resolver}']`,
    };
    expect((await wanted(documents)).sort()).toEqual([
      ['Office', 'dns', ['1.1.1.1'], 'all.yaml:6'],
      ['Office', 'vlan', 27, 'shops.yaml:4'],
    ]);
  });

  test('sites want the same only if their files and the labels that those use are the same', async () => {
    const fleet = await openFleet([
      { name: 'a', labels: { number: '1', town: 'leeds' } },
      { name: 'b', labels: { number: '1', town: 'york' } },
      { name: 'c', labels: { number: '2', town: 'york' } },
      { name: 'd', labels: { number: '2', town: 'york' } },
      { name: 'e', labels: { number: '2', town: 'york' } },
      { name: 'f', labels: { number: '2' } },
      { name: 'g', labels: { number: '2' } },
    ]);
    const documents = {
      all: `${ALL}vars: {net: '\${ labels.town }-net'}\nnetworks: {'\${net}': {}, Office: {vlan: '7\${labels.number}'}}`,
      d: 'select: {sites: [{controller: d}]}\nnetworks: {Office: {vlan: 99}}',
    };
    const { data, errors } = await fleet.call('diff_config', { documents });
    expect(data.map(({ controller, name, wanted }) => `${controller} ${name} ${wanted}`)).toEqual(
      [
        ['a leeds-net present', 'a Office 71'],
        ['b york-net present', 'b Office 71'],
        ['c york-net present', 'c Office 72'],
        ['d york-net present', 'd Office 99'],
        ['e york-net present', 'e Office 72'],
      ].flat(),
    );
    expect(errors.map(({ message }) => /has no value at (\w)/.exec(message)[1])).toEqual([
      'f',
      'g',
    ]);
  });

  test('two files of equal rank that disagree are both named', async () => {
    const office = (vlan) => `networks:\n  Office: {vlan: ${vlan}}`;
    const [problem] = await problemsIn({ 'a.yaml': ALL + office(2), 'b.yaml': ALL + office(3) });
    expect(problem).toMatch(/^b.yaml:3: vlan of Office disagrees with a.yaml:3/);
    // Whether these two meet depends on the sites.
    const documents = {
      'a.yaml': SHOPS + office(2),
      'b.yaml': `select: {labels: {number: 7}}\n${office(3)}`,
    };
    expect(await problemsIn(documents, 'apply_config')).toEqual([problem]);
  });

  test("a site's rule goes ahead of the next one that it shares with the standard", async () => {
    const rules = (...names) =>
      `acl_rules:\n${names.map((name) => `- {name: ${name}}\n`).join('')}`;
    const documents = { all: ALL + rules('A', 'B'), site: ONE + rules('X', 'B', 'Y') };
    expect((await wanted(documents)).map(([name]) => name)).toEqual(['A', 'X', 'B', 'Y']);
  });
});

test('every mistake is reported at once, with its line and a suggestion, and no secret', async () => {
  const problems = await problemsIn({
    'a.yaml': `${ALL}netwroks: {}
networks:
  Tills:
    vlna: 20
    vlan: twenty
    subnet: 10.0.0.1
    domain: \${domian}
wifi:
  Staff:
    passphrase: hunter2hunter2
    fields: {hideNmae: true, securityConfiguration: {passphrase: hunter2hunter2}}
firewall_policies:
  - {name: Block}
vars: {domain: example.com}`,
    'b.yaml': 'wifi: {}',
    'c.yaml': `${ALL}wifi:\n  A: {passphrase: hunter2: hunter2}`,
  });
  expect(problems).toEqual(
    [
      /^a.yaml:2: .*Did you mean networks\?/,
      /^a.yaml:5: vlna: .*Did you mean vlan\?/,
      /^a.yaml:6: vlan: expected/,
      /^a.yaml:7: subnet: /,
      /^a.yaml:8: .*Did you mean domain\?/,
      /^a.yaml:11: passphrase: .*env:NAME/,
      /^a.yaml:12: hideNmae: .*Did you mean hideName\?/,
      /^a.yaml:12: securityConfiguration.passphrase: .*env:NAME/,
      /^a.yaml:14: .*Give from and to/,
      /^b.yaml:1: Say which sites/,
      /^c.yaml:3: This is not valid YAML/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(problems.join()).not.toContain('hunter2');
});

test('empty files are refused', async () => {
  const error = await failure(
    call('apply_config', { documents: { a: '', b: `${ALL}wifi:` }, prune: true }),
  );
  expect(error.message).toBe('The files describe nothing.');
});

test('the JSON Schema has the sections and their flags', async () => {
  const { properties } = JSON.parse((await call('get_config_schema')).schema);
  expect(properties.wifi.additionalProperties.properties.passphrase.description).toMatch(
    /Wi-Fi password/,
  );
  expect(properties.firewall_policies.items.properties.action.anyOf[0].enum).toContain('block');
  expect(Object.keys(properties.devices.additionalProperties.properties)).toEqual([
    'ports',
    'radios',
  ]);
});
