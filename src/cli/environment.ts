import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Directories, RuntimeOptions } from '../core/platform/runtime.ts';
import { SERVER } from '../core/platform/settings/remote.ts';

/** What a command may use of this machine. It has no store, since the fleet may be on a server. */
export type Environment = Pick<
  RuntimeOptions,
  'settings' | 'directories' | 'version' | 'warn' | 'addressOverride'
>;

export const loginPath = ({ config }: Directories) => join(config, 'login.json');

export function usesServer({ settings, directories }: Environment): boolean {
  return settings.isSet(SERVER) || existsSync(loginPath(directories));
}
