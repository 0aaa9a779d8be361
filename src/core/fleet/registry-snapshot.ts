// Reads the stored controllers, consoles and sites into one linked structure.
import type { Settings } from '../platform/settings/settings.ts';
import type { Reader } from '../platform/store/store.ts';
import type { Tables } from '../platform/store/tables/index.ts';
import type { Vault } from '../platform/store/vault.ts';
import type { Capabilities } from '../unifi/api.ts';
import { batches } from '../util/lists.ts';
import type { Labels } from '../util/values.ts';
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
  /** By name, in order of name. */
  controllers: Map<string, Controller>;
  defaultController: Controller | undefined;
}

export const DEFAULT_CONTROLLER = 'default_controller';

/** Encrypting secrets with this purpose binds them to their controller and its address. */
export function credentialPurpose(id: string, config: ControllerConfig): string {
  return `controller ${id} ${config.url ?? 'cloud'}`;
}

export async function readProperty(read: Reader, name: string): Promise<string | undefined> {
  const query = read.selectFrom('properties').select('value').where('name', '=', name);
  return (await query.executeTakeFirst())?.value;
}

export interface RegistrySource {
  read: Reader;
  vault: Vault;
  settings: Settings;
}

export async function loadSnapshot(source: RegistrySource): Promise<RegistrySnapshot> {
  const rows = await source.read.selectFrom('controllers').select('id').execute();
  const empty = { controllers: new Map(), defaultController: undefined };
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

  const controllers = mergedByName(previous.controllers.values(), changed, fresh);
  const defaultId = await readProperty(source.read, DEFAULT_CONTROLLER);
  return { controllers, defaultController: defaultAmong(controllers, defaultId) };
}

/** `former` is in order of name already. A fresh controller replaces one of the same name. */
function mergedByName(
  former: Iterable<Controller>,
  changed: ReadonlySet<string>,
  fresh: Controller[],
): Map<string, Controller> {
  const merged = new Map<string, Controller>();
  const waiting = fresh.toSorted((one, other) => (one.name < other.name ? 1 : -1));
  for (const controller of former) {
    if (changed.has(controller.id)) continue;
    let next = waiting.at(-1);
    for (; next && next.name < controller.name; next = waiting.at(-1)) {
      merged.set(next.name, next);
      waiting.pop();
    }
    if (next?.name !== controller.name) merged.set(controller.name, controller);
  }
  for (const next of waiting.reverse()) merged.set(next.name, next);
  return merged;
}

function defaultAmong(controllers: Map<string, Controller>, id: string | undefined) {
  if (id)
    for (const controller of controllers.values()) if (controller.id === id) return controller;
  const named = controllers.get('default');
  return named?.registered === false ? named : undefined;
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
  return {
    ...config,
    id,
    name,
    url: addressOf(config, settings),
    revision,
    registered: true,
    config,
    secrets: () => vault.open(sealed ?? '', credentialPurpose(id, config)) as Secrets,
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
      ...newConsole(controller, row.id),
      alias: row.alias,
      ownLabels: JSON.parse(row.labels) as Labels,
      facts: JSON.parse(row.facts ?? 'null') as ConsoleFacts | null,
      capabilities: JSON.parse(row.capabilities ?? 'null') as Capabilities | null,
      machine: JSON.parse(row.machine ?? 'null') as MachineEvidence | null,
      present: row.present === 1,
      forgotten: row.forgotten === 1,
    });
  }
}

async function attachSites(read: Reader, byId: Map<string, Controller>): Promise<void> {
  const rows = read
    .selectFrom('sites')
    .selectAll()
    .where('controller_id', 'in', [...byId.keys()]);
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
