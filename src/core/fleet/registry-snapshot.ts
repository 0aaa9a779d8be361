// Reads the stored controllers, consoles and sites into one linked structure.
import type { Settings } from '../platform/settings/settings.ts';
import type { Reader } from '../platform/store/store.ts';
import type { Vault } from '../platform/store/vault.ts';
import type { Capabilities } from '../unifi/api.ts';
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

export async function loadSnapshot(
  read: Reader,
  vault: Vault,
  settings: Settings,
): Promise<RegistrySnapshot> {
  const rows = await read
    .selectFrom('controllers')
    .selectAll()
    .where('registered', '=', 1)
    .execute();
  const controllers = rows.map(({ id, name, revision, sealed, config: json }): Controller => {
    const config = JSON.parse(json) as ControllerConfig;
    const secrets = () => vault.open(sealed ?? '', credentialPurpose(id, config)) as Secrets;
    const url = addressOf(config, settings);
    return {
      ...config,
      id,
      name,
      url,
      revision,
      registered: true,
      config,
      secrets,
      consoles: new Map(),
    };
  });
  const fromEnvironment = rows.some((row) => row.name === 'default')
    ? undefined
    : environmentController(settings);
  if (fromEnvironment) controllers.push(fromEnvironment);
  controllers.sort((one, other) => (one.name < other.name ? -1 : 1));

  const byId = new Map(controllers.map((controller) => [controller.id, controller]));
  await attachConsoles(read, byId);
  await attachSites(read, byId);
  return {
    controllers: new Map(controllers.map((controller) => [controller.name, controller])),
    defaultController:
      byId.get((await readProperty(read, DEFAULT_CONTROLLER)) ?? '') ?? fromEnvironment,
  };
}

async function attachConsoles(read: Reader, byId: Map<string, Controller>): Promise<void> {
  for (const controller of byId.values()) {
    if (controller.type === 'cloud') continue;
    controller.consoles.set(LOCAL_CONSOLE, newConsole(controller, LOCAL_CONSOLE));
  }
  for (const row of await read.selectFrom('consoles').selectAll().execute()) {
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
  for (const row of await read.selectFrom('sites').selectAll().execute()) {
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
