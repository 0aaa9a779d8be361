// Reads the stored controllers, consoles and sites into one linked structure.
import type { Settings } from '../platform/settings/settings.ts';
import type { Reader } from '../platform/store/store.ts';
import type { Tables } from '../platform/store/tables/index.ts';
import type { Vault } from '../platform/store/vault.ts';
import type { Capabilities } from '../unifi/api.ts';
import { batches } from '../util/lists.ts';
import type { Labels } from '../util/values.ts';
import { ControllersByName } from './controllers-by-name.ts';
import { addressOf, environmentController } from './environment.ts';
import {
  type ConsoleFacts,
  type Controller,
  type ControllerConfig,
  LOCAL_CONSOLE,
  type MachineEvidence,
  newConsole,
  type Secrets,
} from './model.ts';

export interface RegistrySnapshot {
  controllers: ControllersByName;
  /** The names in it that other people chose. Later snapshots share this set, and add to it. */
  names: Set<string>;
  defaultController: Controller | undefined;
}

export const DEFAULT_CONTROLLER = 'default_controller';

/** Encrypting secrets with this purpose binds them to their controller and its address. */
export function credentialPurpose(id: string, config: ControllerConfig): string {
  return `controller ${id} ${config.url ?? 'cloud'}`;
}

export interface RegistrySource {
  read: Reader;
  vault: Vault;
  settings: Settings;
}

export async function loadSnapshot(source: RegistrySource): Promise<RegistrySnapshot> {
  const rows = await source.read.selectFrom('controllers').select('id').execute();
  const empty = {
    controllers: new ControllersByName(),
    names: new Set<string>(),
    defaultController: undefined,
  };
  return updateSnapshot(source, empty, new Set(rows.map(({ id }) => id)));
}

/**
 * A snapshot in which the controllers with these ids are read again, and the rest are shared with
 * `previous`. That is left as it is, since running calls still use it.
 */
export async function updateSnapshot(
  source: RegistrySource,
  previous: RegistrySnapshot,
  changed: ReadonlySet<string>,
): Promise<RegistrySnapshot> {
  const fresh: Controller[] = [];
  // In batches, so that the rows of a large registry are never all in memory.
  for (const ids of batches([...changed])) fresh.push(...(await readControllers(source, ids)));

  const former = previous.controllers.get('default');
  const keepsDefault = former !== undefined && !changed.has(former.id);
  if (!keepsDefault && !fresh.some(({ name }) => name === 'default')) {
    const fromEnvironment = environmentController(source.settings);
    if (fromEnvironment) fresh.push(...(await withConsoles(source.read, [fromEnvironment])));
  }

  const controllers = previous.controllers.replacing(changed, fresh);
  const { names } = previous;
  for (const controller of fresh) addNamesOf(controller, names);
  return { controllers, names, defaultController: await readDefault(source.read, controllers) };
}

export function addNamesOf({ name, displayName, consoles }: Controller, names: Set<string>): void {
  if (displayName !== name) names.add(displayName);
  for (const { facts, sites } of consoles.values()) {
    if (facts?.name) names.add(facts.name);
    for (const site of sites.values()) names.add(site.name);
  }
}

async function readDefault(read: Reader, controllers: ControllersByName) {
  const chosen = await read
    .selectFrom('properties')
    .innerJoin('controllers', 'controllers.id', 'properties.value')
    .select('controllers.name')
    .where('properties.name', '=', DEFAULT_CONTROLLER)
    .executeTakeFirst();
  const named = controllers.get('default');
  const fromEnvironment = named?.registered === false ? named : undefined;
  return (chosen && controllers.get(chosen.name)) ?? fromEnvironment;
}

async function readControllers(source: RegistrySource, ids: string[]): Promise<Controller[]> {
  const rows = await source.read
    .selectFrom('controllers')
    .selectAll()
    .where('id', 'in', ids)
    .where('registered', '=', 1)
    .execute();
  return withConsoles(
    source.read,
    rows.map((row) => controllerFrom(row, source)),
  );
}

function controllerFrom(
  { id, name, revision, sealed, config: json }: Tables['controllers'],
  { vault, settings }: RegistrySource,
): Controller {
  const config = JSON.parse(json) as ControllerConfig;
  // A sweep needs them several times in a row. They are not kept once its requests have ended.
  let opened: WeakRef<Secrets> | undefined;
  const secrets = () => {
    const plain =
      opened?.deref() ?? (vault.open(sealed ?? '', credentialPurpose(id, config)) as Secrets);
    opened = new WeakRef(plain);
    return plain;
  };
  // V8 gives an object that begins with a spread a hidden class of its own: 700 bytes for each.
  return {
    id,
    name,
    ...config,
    url: addressOf(config, settings),
    revision,
    registered: true,
    config,
    secrets,
    consoles: new Map(),
  };
}

async function withConsoles(read: Reader, controllers: Controller[]): Promise<Controller[]> {
  if (controllers.length === 0) return controllers;
  const byId = new Map(controllers.map((controller) => [controller.id, controller]));
  await attachConsoles(read, byId);
  await attachSites(read, byId);
  return controllers;
}

async function attachConsoles(read: Reader, byId: Map<string, Controller>): Promise<void> {
  for (const controller of byId.values()) {
    if (controller.type === 'cloud') continue;
    controller.consoles.set(LOCAL_CONSOLE, newConsole(controller, LOCAL_CONSOLE));
  }
  const rows = read
    .selectFrom('consoles')
    .selectAll()
    .where('controller_id', 'in', [...byId.keys()]);
  for (const row of await rows.execute()) {
    const controller = byId.get(row.controller_id);
    controller?.consoles.set(row.id, {
      controller,
      id: row.id,
      alias: row.alias,
      ownLabels: JSON.parse(row.labels) as Labels,
      facts: JSON.parse(row.facts ?? 'null') as ConsoleFacts | null,
      capabilities: JSON.parse(row.capabilities ?? 'null') as Capabilities | null,
      machine: JSON.parse(row.machine ?? 'null') as MachineEvidence | null,
      present: row.present === 1,
      forgotten: row.forgotten === 1,
      sites: new Map(),
    });
  }
}

async function attachSites(read: Reader, byId: Map<string, Controller>): Promise<void> {
  const rows = read
    .selectFrom('sites')
    .selectAll()
    .where('controller_id', 'in', [...byId.keys()])
    .orderBy('name');
  for (const row of await rows.execute()) {
    const console = byId.get(row.controller_id)?.consoles.get(row.console_id);
    console?.sites.set(row.short_name, {
      console,
      shortName: row.short_name,
      name: row.name,
      uuid: row.uuid,
      legacyId: row.legacy_id,
      gatewayMac: row.gateway_mac,
      ownLabels: JSON.parse(row.labels) as Labels,
      present: row.present === 1,
      forgotten: row.forgotten === 1,
    });
  }
}
