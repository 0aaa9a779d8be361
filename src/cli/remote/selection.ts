// `controller use` for a remote command line. The server keeps no session, so the choice is kept
// here, apart from the local one, and holds for one server.
import * as z from 'zod';
import { readPreference, writePreference } from '../../core/platform/preferences.ts';
import type { Environment } from '../environment.ts';
import type { Login } from './login.ts';

const PREFERENCE = 'remote_controller';
const savedSelection = z.object({ server: z.string(), name: z.string() });

export async function readSelection(environment: Environment, { server }: Login) {
  const saved = savedSelection.safeParse(await readPreference(environment, PREFERENCE)).data;
  return saved?.server === server ? saved.name : undefined;
}

export function saveSelection(environment: Environment, { server }: Login, name?: string) {
  return writePreference(environment, PREFERENCE, name && { server, name });
}
