import { SELECTED_CONTROLLER } from '../platform/settings/registry.ts';
import type { Settings } from '../platform/settings/settings.ts';
import type { Caller } from './caller.ts';

/** Over MCP the session's choice is the more recent; on the CLI the environment is. */
export async function selectedControllerOf(
  { channel: door, selection }: Caller,
  settings: Settings,
) {
  const fromEnvironment = settings.get(SELECTED_CONTROLLER);
  if (door === 'cli') return fromEnvironment ?? selection?.get();
  return (await selection?.get()) ?? fromEnvironment;
}
