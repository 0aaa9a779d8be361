import { SELECTED_CONTROLLER } from '../platform/settings/registry.ts';
import type { Settings } from '../platform/settings/settings.ts';
import { type Caller, isCommandLine } from './caller.ts';

/** Over MCP the session's choice is the more recent; on the CLI the environment is. */
export async function selectedControllerOf(caller: Caller, settings: Settings) {
  const fromEnvironment = environmentControllerOf(caller, settings);
  if (isCommandLine(caller)) return fromEnvironment ?? caller.selection?.get();
  return (await caller.selection?.get()) ?? fromEnvironment;
}

/** A remote command line goes by its own environment, and never the server's. */
export function environmentControllerOf({ remote }: Caller, settings: Settings) {
  return remote ? remote.controller : settings.get(SELECTED_CONTROLLER);
}
