// @module-tag stress
import { expect, it } from 'vitest';
import { loadSnapshot } from '../../../src/core/fleet/registry-snapshot.ts';
import { registryService } from '../../../src/core/fleet/registry.ts';
import { storeService } from '../../../src/core/platform/store/service.ts';
import { vaultService } from '../../../src/core/platform/store/vault.ts';
import { Random } from '../../../src/simulator/state/random.ts';
import { Home } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';
import { describeWithServers } from '../../support/servers.ts';
import { describeOnBoth, newSchema, sharedServers } from '../platform/store/support.ts';

const confirm = true;
/** `default` hides the controller that the environment describes. */
const NAMES = ['alder', 'birch', 'default', 'elm', 'fir', 'yew'];

async function open(home) {
  const { runtime, call, warnings } = openCaller(home);
  const [store, vault] = [await runtime.use(storeService), await runtime.use(vaultService)];
  const loadAfresh = () => loadSnapshot({ read: store.read, vault, settings: runtime.settings });
  return { call, warnings, store, loadAfresh, registry: await runtime.use(registryService) };
}

const register = ({ call }, rows) =>
  call('import_controllers', { content: JSON.stringify(rows), confirm });
const row = (name, more?) => ({
  name,
  url: 'https://127.0.0.1:9',
  api_key: `${name}-key`,
  ...more,
});

/** Plain data, with the controllers in their order. */
function contentsOf({ controllers, defaultController }) {
  const sitesOf = ({ sites }) =>
    new Map([...sites].map(([key, site]) => [key, { ...site, console: site.console.id }]));
  const consolesOf = ({ consoles }) =>
    new Map(
      [...consoles].map(([id, console]) => [
        id,
        { ...console, controller: console.controller.id, sites: sitesOf(console) },
      ]),
    );
  return {
    // Before `values`, which merges recent changes.
    byName: NAMES.map((name) => controllers.get(name)?.config),
    defaultId: defaultController?.id,
    defaultIsListed: [undefined, ...controllers.values()].includes(defaultController),
    controllers: [...controllers.values()].map((one) => [
      one.name,
      { ...one, secrets: one.secrets(), consoles: consolesOf(one) },
    ]),
  };
}

async function changeSomething(process, random, step) {
  const { call, registry } = process;
  const name = random.pick(NAMES);
  const controller = (await registry.current()).controllers.get(name);
  const labels = { step: String(step) };
  if (!controller || (!controller.registered && random.integer(0, 1))) {
    return register(process, [row(name, { labels })]);
  }
  const console = controller.consoles.get('local');
  const sites = ['default', 'annex', 'yard']
    .filter(() => random.integer(0, 2) > 0)
    .map((shortName) => ({ shortName, name: `${shortName} ${random.integer(1, 2)}` }));
  const site = [...console.sites.values()].find(({ present }) => present)?.shortName;
  const learning = [
    () => registry.learnSites(console, sites),
    () => registry.learnCapabilities(console, { networkVersion: `9.${step}`, probedAt: step }),
    () => registry.learnMachine(console, { mac: `${step}`, boots: [], host: null, checkedAt: 0 }),
    () => site && call('label_site', { controller: name, site_id: site, labels, confirm }),
  ];
  const editing = [
    () => call('remove_controller', { name, confirm }),
    () => call('update_controller', { name, labels, confirm }),
    () => call('update_controller', { name, make_default: true, confirm }),
    () => register(process, [row(name, { api_key: `key-${step}` })]),
  ];
  return random.pick(controller.registered ? [...learning, ...editing] : learning)();
}

describeOnBoth('the registry', (newStore) => {
  it.each(['one', 'two'])('equals a fresh load after any changes (seed %s)', async (seed) => {
    const random = new Random(seed);
    const home = new Home({ ...newStore(), UNIFI_API_KEY: 'key', UNIFI_LOCAL_HOST: '127.0.0.1:9' });
    const processes = [await open(home), await open(home), await open(home)];
    for (let step = 0; step < 60; step++) {
      // The third only reads, and so falls several changes behind.
      const writer = processes[random.integer(0, 1)];
      await changeSomething(writer, random, step);
      await writer.store.flush();
      const { registry, loadAfresh } = random.pick(processes);
      expect(contentsOf(await registry.current()), `step ${step}`).toEqual(
        contentsOf(await loadAfresh()),
      );
    }
    expect(processes.flatMap(({ warnings }) => warnings)).toEqual([]);
  });

  it('reloads only what changed, and leaves a snapshot in use as it was', async () => {
    const home = new Home(newStore());
    const [writer, reader] = [await open(home), await open(home)];
    await register(writer, [row('alder'), row('birch'), row('elm')]);
    const before = await reader.registry.current();
    await writer.call('remove_controller', { name: 'birch', confirm });
    const after = await reader.registry.current();
    expect([...after.controllers.values()].map(({ name }) => name)).toEqual(['alder', 'elm']);
    expect(after.controllers.get('elm')).toBe(before.controllers.get('elm'));
    expect([...before.controllers.values()]).toHaveLength(3);
  });
});

describeWithServers('the registry on PostgreSQL', () => {
  it('misses nothing that several processes learn at once', async () => {
    const home = new Home(newSchema(await sharedServers()));
    const [reader, ...writers] = await Promise.all([1, 2, 3, 4].map(() => open(home)));
    const names = Array.from({ length: 45 }, (_, index) => `shop-${index}`);
    await register(
      reader,
      names.map((name) => row(name)),
    );
    let writing = true;
    const reading = (async () => {
      while (writing) await reader.registry.current().then(() => new Promise(setImmediate));
    })();
    const learn = async ({ registry, store }, lane) => {
      const { controllers } = await registry.current();
      for (const name of names.filter((_, index) => index % writers.length === lane)) {
        const console = controllers.get(name).consoles.get('local');
        registry.learnSites(console, [{ shortName: 'default', name }]);
        await store.flush();
      }
    };
    await Promise.all(writers.map(learn)).finally(() => (writing = false));
    await reading;
    const { controllers } = await reader.registry.current();
    const learned = names.map((name) => controllers.get(name).consoles.get('local').sites.size);
    expect(learned).toEqual(names.map(() => 1));
  });
});
