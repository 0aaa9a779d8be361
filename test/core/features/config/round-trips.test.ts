// Random sites, on every way in: what is exported compares equal, applies elsewhere, and is undone.
// @module-tag stress
import fc from 'fast-check';
import { dump, load } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { omit } from '../../../../src/core/util/objects.ts';
import { openFleet } from '../rollout/support.ts';

const WAYS_IN = {
  'an API key': (names) => ({ consoles: names.map((name) => ({ name })) }),
  'a login': (names) => ({ consoles: names.map((name) => ({ name, auth: 'login' })) }),
  'an old self-hosted controller': (names) => ({
    consoles: names.map((name) => ({ name, kind: 'self-hosted', networkVersion: '8.6.9' })),
  }),
  'the cloud': (names) => ({
    accounts: names.map((name) => ({ name, consoles: [{ name: `${name}-console` }] })),
  }),
};

const NAMES = [
  'no',
  '007',
  '2024',
  '1e3',
  'null',
  '${x}',
  '$${y}',
  'a: b #c',
  'Café ☕',
  '~',
  '*a',
];
const names = fc.uniqueArray(fc.constantFrom(...NAMES), { minLength: 3, maxLength: 3 });
const some = (fields) =>
  fc
    .tuple(names, fc.infiniteStream(fc.record(fields)))
    .map(([chosen, values]) => chosen.map((name) => ({ name, ...values.next().value })));
const randomSite = fc.record({
  networks: some({
    isolated: fc.boolean(),
    dns: fc.constantFrom(['9.9.9.9'], ['1.1.1.1', '8.8.8.8'], undefined),
  }),
  wifi: some({ hidden: fc.boolean(), bands: fc.constantFrom(['5'], ['2.4', '5']) }),
  forwards: some({ protocol: fc.constantFrom('tcp', 'udp'), enabled: fc.boolean() }),
  rules: some({ action: fc.constantFrom('allow', 'block') }),
});

/** Sets the first site apart in the sections that `randomSite` does not cover. */
const MORE = `select: all
settings:
  ntp: {ntp_server_1: time.example.com}
ap_groups:
  Lobby: {devices: [Lobby AP]}
reservations:
  02:00:5e:20:00:09: {ip: 10.100.0.9}
devices:
  Core switch:
    ports:
      5: {network: Office, name: Till}
`;

const PERMANENT = ['wans', 'devices', 'settings'];

/** A document that deletes every object of an export, but those that a site cannot be without. */
function deletionOf(text) {
  const { select, ...sections } = omit(load(text), PERMANENT);
  delete sections.networks.Default;
  const absent = (entries) =>
    Array.isArray(entries)
      ? entries.map((entry) => ({ ...entry, absent: true }))
      : Object.fromEntries(Object.keys(entries).map((name) => [name, { absent: true }]));
  const deletions = Object.entries(sections).map(([name, entries]) => [name, absent(entries)]);
  return dump({ select, ...Object.fromEntries(deletions) });
}

const unfinished = ({ data }) =>
  data.filter(({ state }) => state !== 'verified' && state !== 'skipped');

describe.each(Object.entries(WAYS_IN))('through %s', (way, specOf) => {
  it('exports, applies to an empty site, and undoes', { timeout: 240_000 }, async () => {
    const [site] = fc.sample(randomSite, { seed: way.length, numRuns: 1 });
    const { sim, call, apply } = await openFleet(specOf(['one', 'two']));
    const make = (tool, input) => apply(tool, { controller: 'one', ...input });
    for (const [at, network] of site.networks.entries()) {
      await make('create_network', { ...network, vlan: 100 + at, subnet: `10.${100 + at}.0.1/24` });
      await make('create_wifi_broadcast', {
        ...site.wifi[at],
        network: network.name,
        passphrase: 'correct horse',
      });
      await make('create_port_forward', {
        ...site.forwards[at],
        port: `${9000 + at}`,
        to: `10.${100 + at}.0.5`,
      });
      const { name, action } = site.rules[at];
      await (way.includes('old')
        ? make('create_firewall_rule', {
            name,
            ruleset: 'LAN_IN',
            action: action === 'allow' ? 'accept' : 'drop',
          })
        : make('create_firewall_policy', { name, action, from: 'Internal', to: 'External' }));
    }
    const more = await make('apply_config', { documents: { 'more.yaml': MORE }, soak_seconds: 0 });
    expect(more).toMatchObject({ exit: 0 });
    const exported = async (controllers) => {
      const { documents, left_out } = await call('export_config', { controllers });
      expect(left_out.filter(({ generated, name }) => !generated && name !== null)).toEqual([]);
      return Object.fromEntries(documents.map(({ source, content }) => [source, content]));
    };
    const expectNoDrift = async (documents) =>
      expect(await call('diff_config', { documents })).toMatchObject({ data: [], errors: [] });
    const partsOf = (documents) => Object.values(documents).join('').split('\n\n');

    const [one, both] = [await exported(['one']), await exported(['one', 'two'])];
    expect(both).toHaveProperty(['standard.yaml']);
    for (const documents of [one, both]) await expectNoDrift(documents);

    const emptied = await apply('apply_config', {
      documents: { 'empty.yaml': deletionOf(Object.values(await exported(['two']))[0]) },
      allow_mass_delete: true,
      soak_seconds: 0,
    });
    expect(unfinished(emptied)).toEqual([]);
    const two = await exported(['two']);
    const left = omit(load(Object.values(two)[0]), ['select', ...PERMANENT]);
    expect(left).toEqual({ networks: { Default: expect.anything() } });

    const portable = (documents) =>
      partsOf(documents).filter((part) => !part.startsWith('select:'));
    const text = [partsOf(two)[0], ...portable(one)].join('\n\n');
    const secrets = Object.fromEntries(
      text.match(/env:\w+/g).map((name) => [name, 'battery-staple']),
    );
    const input = { documents: { 'copy.yaml': text }, secrets, prune: true, soak_seconds: 0 };
    const applied = await apply('apply_config', input);
    expect(unfinished(applied)).toEqual([]);
    expect(applied).toMatchObject({ exit: 0 });
    await expectNoDrift(input.documents);
    // A map's order means nothing, and each site's secrets have variables of their own.
    const lines = (documents) =>
      portable(documents).map((part) =>
        part
          .replace(/env:\w+/g, '')
          .split('\n')
          .sort(),
      );
    expect(lines(await exported(['two']))).toEqual(lines(one));

    const writes = [];
    const stop = sim.transform((_, { method, path }) => {
      if (method !== 'GET' && !path.endsWith('/login')) writes.push(path);
    });
    await apply('apply_config', input);
    stop();
    expect(writes).toEqual([]);

    expect(await apply('undo', {})).toMatchObject({ exit: 0 });
    expect(await exported(['two'])).toEqual(two);
  });
});
