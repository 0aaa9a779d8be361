// One customer's token against every tool in the catalogue. All that belongs to the other customer
// has "rival" in its name, or an id that is collected below.
// @module-tag stress
import { beforeAll, describe, expect, it } from 'vitest';
import { catalogue } from '../../../src/core/tool/catalogue.ts';
import { startFleet } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';
import { connectStdio } from '../../support/mcp.ts';
import { openRemoteCaller, serveRuntime } from '../../support/remote.ts';
import { aimedAt, idFinder, requiredOf } from '../../support/samples.ts';
import { failure } from '../audit/support.ts';

const site = (name) => ({
  name,
  shortName: name.replace('-', ''),
  devices: [{ name: `${name}-gateway` }, { name: `${name}-switch` }],
  clients: [{ name: `${name}-laptop` }],
});
const FLEET = {
  consoles: [
    { name: 'hosted', kind: 'self-hosted', sites: [site('rival-one'), site('acme-one')] },
    {
      name: 'rival-box',
      auth: 'both',
      applications: ['network', 'protect'],
      sites: [site('rival-two')],
    },
    { name: 'rival-dead', dead: true },
  ],
  accounts: [
    {
      name: 'cloud',
      consoles: [
        { name: 'shared', sites: [site('rival-three'), site('acme-two')] },
        { name: 'rival-shop', sites: [site('rival-four')] },
        { name: 'acme-shop', sites: [site('acme-three')] },
      ],
    },
  ],
};
const THEIRS = [
  ['hosted', 'rival-one'],
  ['rival-box', 'rival-two'],
  ['shared', 'rival-three'],
  ['rival-shop', 'rival-four'],
];
const AIMS = [
  {},
  { all_controllers: true },
  { labels: { customer: 'other' } },
  { controller: 'hosted' },
  { controller: 'hosted', all_sites: true },
  { controller: 'hosted', site_id: 'acme-one' },
  { controller: 'hosted', site_id: 'rival-one' },
  { controller: 'cloud' },
  { controller: 'cloud', console_id: 'shared' },
  { controller: 'cloud', console_id: 'shared', site_id: 'rival-three' },
  { controller: 'cloud', console_id: 'rival-shop' },
  { controller: 'cloud', console_id: 'acme-shop' },
  { controller: 'rival-box' },
  { site_id: 'rival-two' },
  // Near misses, which invite a "did you mean".
  { controller: 'rivel-box' },
  { controller: 'cloud', console_id: 'rivel-shop' },
  { controller: 'hosted', site_id: 'rivel-one' },
];
/** Free text for whatever else a tool requires. */
const WORDS = ['laptop', 'rivel-one-switch', 'rivel-box'];
const THEIR_SITE = { controller: 'rival-box', site_id: 'rival-two' };

let sim, home, admin, acme, remoteAcme, token, theirIds, theirIdsFor;
beforeAll(async () => {
  ({ sim, home } = await startFleet(FLEET, {
    UNIFI_MAX_RETRIES: '0',
    UNIFI_RATE_LIMIT_REQUESTS: '1000000',
  }));
  admin = openCaller(home).call;
  await admin('fleet_health');
  for (const site_id of ['acme-one', 'acme-two', 'acme-three']) {
    await admin('label_site', { site_id, labels: { customer: 'acme' }, confirm: true });
  }
  for (const [, site_id] of THEIRS) {
    await admin('label_site', { site_id, labels: { customer: 'other' }, confirm: true });
  }
  // Whatever is stored or remembered must hold the other customer, or it has nothing to leak.
  for (const tool of reads.filter(({ target }) => target === 'fleet')) {
    await admin(tool.name, sampleOf(tool, WORDS[0])).catch(() => undefined);
  }
  for (const site_id of ['acme-one', 'rival-one', 'rival-three', 'acme-two']) {
    await admin('list_devices', { site_id, show_secrets: true });
  }

  for (const tool of catalogue().filter(({ mutates, tier }) => mutates && tier === 'write')) {
    const place = aimedAt(tool, THEIR_SITE);
    if (!place.site_id) continue;
    const input = { ...sampleOf(tool, 'rival-made'), ...place, confirm: true };
    await admin(tool.name, input).catch(() => undefined);
  }
  theirIdsFor = idFinder(admin, () => THEIR_SITE);

  const terms = { role: 'fleet-admin', controller_labels: { customer: 'acme' }, confirm: true };
  ({ token } = await admin('create_api_token', { name: 'acme', ...terms }));
  acme = openCaller(home, { env: { UNIFI_TOKEN: token } }).call;
  const server = await serveRuntime(openCaller(home, { env: { MCP_SERVER_PORT: '0' } }).runtime);
  remoteAcme = openRemoteCaller(server, token).call;
  theirIds = THEIRS.flatMap(([console, name]) => {
    const { id, legacyId, devices, clients } = sim.site(console, name);
    return [id, legacyId, ...[...devices, ...clients].map(({ mac }) => mac)];
  });
  expect(theirIds).not.toContain(undefined);
});

const reads = catalogue().filter((tool) => !tool.mutates);

const sampleOf = (tool, word, known?) =>
  requiredOf(tool, { word, known, url: sim.controller('hosted').url, folder: home.directory });

async function inputsOf(tool) {
  const aims = AIMS.filter((aim) =>
    Object.keys(aim).every((f) => f in tool.inputSchema.properties),
  );
  const theirs = await theirIdsFor(tool);
  const brief = tool.mutates ? { dry_run: true } : aimedAt(tool, { duration: 0.1 });
  const inputs = aims.flatMap((aim) => {
    const [plain, ...nearMisses] = WORDS.map((word) => sampleOf(tool, word));
    // Aimed at its own site, it may still quote an id that belongs to another.
    const others = [...nearMisses, sampleOf(tool, WORDS[0], theirs)];
    const samples = /riv[ae]l|other/.test(JSON.stringify(aim)) ? [plain] : [plain, ...others];
    return samples.map((sample) => ({ ...sample, ...aim, ...brief }));
  });
  return [...new Map(inputs.map((input) => [JSON.stringify(input), input])).values()];
}

/** What a reply gives away, beyond the words that the caller itself sent. */
function leaksIn(reply, input) {
  const sent = Object.values(input)
    .flat()
    .filter((value) => /^rival/.test(value) || theirIds.includes(value));
  const text = sent.reduce((rest, word) => rest.replaceAll(word, ''), JSON.stringify(reply));
  return [
    ...(text.match(/.{0,60}rival.{0,30}/gi) ?? []),
    ...theirIds.filter((id) => text.includes(id)),
  ];
}

describe.each([
  ['on this machine', (...call) => acme(...call)],
  ['on a remote command line', (...call) => remoteAcme(...call)],
])('a token limited to one customer, %s,', (_, acme) => {
  it.each(catalogue().map((tool) => [tool.name, tool]))(
    'learns of no other by %s',
    async (name, tool) => {
      for (const input of await inputsOf(tool)) {
        sim.clearRequests();
        const reply = await acme(name, input).catch((error) => error);
        expect(reply.code, reply.message).not.toBe('internal');
        expect(leaksIn(reply, input), JSON.stringify(input)).toEqual([]);
        // The classic API tells a console's version only under some site's path.
        const asked = sim.requests
          .filter(({ path }) => !path.endsWith('/stat/sysinfo'))
          .map(({ target, path }) => `${target} ${path}`);
        expect(
          leaksIn(asked, {
            ids: Object.values(input)
              .flat()
              .filter((value) => theirIds.includes(value)),
          }),
          JSON.stringify(input),
        ).toEqual([]);
      }
    },
  );

  it('counts only its own', async () => {
    const health = await acme('fleet_health');
    expect(health.data.map((row) => row.site).sort()).toEqual([
      'acme-one',
      'acme-three',
      'acme-two',
    ]);
    expect(Object.values(health.counts).reduce((sum, count) => sum + count)).toBe(3);
    expect((await acme('list_controllers')).count).toBe(2);
    expect((await acme('list_devices', { all_controllers: true })).count).toBe(6);
    const sites = await acme('list_sites', { controller: 'hosted' });
    expect([sites.count, sites.totalCount ?? 1]).toEqual([1, 1]);
  });

  it("cannot tell another's site from one that does not exist", async () => {
    const refusal = async (site_id) =>
      JSON.stringify(await failure(acme('list_devices', { site_id }))).replaceAll(site_id, '');
    expect(await refusal('rival-one')).toBe(await refusal('rival-six'));
  });

  it("reads its own sites' audit records, with no number that counts the rest", async () => {
    const filter = { operation: 'list_devices', principal: 'local', limit: 3 };
    const first = await acme('search_audit_log', filter);
    const second = await acme('search_audit_log', { ...filter, cursor: first.next_cursor });
    const rows = [...first.data, ...second.data];
    expect(rows.map((row) => row.site)).toEqual(['acme-two', 'acme-two', 'acme-one', 'acme-one']);
    expect([first.next_cursor, second.next_cursor]).toEqual([3, null]);
    for (const field of ['seq', 'hash', 'prev_hash']) expect(rows[0]).not.toHaveProperty(field);
  });
});

describe('a token limited to one customer', () => {
  it('would be caught, had it seen what the owner sees', async () => {
    for (const tool of ['list_sites', 'list_devices', 'fleet_health']) {
      expect(leaksIn(await admin(tool, { all_controllers: true }), {})).not.toEqual([]);
    }
    expect(
      leaksIn(await failure(admin('list_sites', { controller: 'rivel-box' })), {}),
    ).not.toEqual([]);
  });

  it('learns of no other by a resource', async () => {
    const { client, read } = await connectStdio(home, { env: { UNIFI_TOKEN: token } });
    const { resources } = await client.listResources();
    const { resourceTemplates } = await client.listResourceTemplates();
    for (const site_id of ['acme-one', 'rival-one', 'rivel-one']) {
      const filled = resourceTemplates.map(({ uriTemplate }) =>
        uriTemplate.replace(/\{\w+\}/g, site_id),
      );
      for (const uri of [...resources.map((resource) => resource.uri), ...filled]) {
        const reply = await read(uri).catch(({ message, data }) => ({ message, data }));
        expect(leaksIn(reply, { site_id }), uri).toEqual([]);
      }
    }
    expect((await read('sites://')).count).toBe(3);
    expect((await read('sites://acme-one/clients')).count).toBe(1);
  });
});
