// What the tools for UniFi Access share: their place in the catalogue, and the way to its API.
import * as z from 'zod';
import { titleOf } from '../../fleet/model.ts';
import type { ConsoleContext } from '../../tool/context.ts';
import type { AccessApi } from '../../unifi/api.ts';
import { text } from '../../unifi/decode/fields.ts';
import { applicationAbsent } from '../../unifi/failures.ts';
import { UnifiError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';

export const onAccess = {
  module: 'access',
  target: 'console',
  needs: { application: 'access' },
  optIn: true,
} as const;

export const reading = { ...onAccess, tier: 'read' } as const;

/** A console, with the client for its Access. */
export interface AccessContext extends ConsoleContext {
  access: AccessApi;
}

export async function withAccess(context: ConsoleContext): Promise<AccessContext> {
  const { controller, console, api } = context;
  if (controller.type === 'local') return { ...context, access: await api.access() };
  const hint = 'Add the console as a local controller, with an Access token.';
  if (!console.facts?.applications?.includes('access')) {
    throw applicationAbsent(
      'access',
      `${titleOf(context)}: the cloud lists no Access on it.`,
      hint,
    );
  }
  // No absence, so that a fleet read names the console whose doors it cannot see.
  throw new UnifiError(
    'unsupported',
    `${titleOf(context)} runs Access, which cannot be reached through the cloud.`,
    { hint },
  );
}

export const nameInput = (description: string) =>
  z.string().trim().min(1).max(200).describe(description);

export interface AccessObject extends JsonObject {
  id: string | null;
  name: string;
}

/** An object's id and name, with the id in place of a name that it lacks. */
export const identityOf = (row: JsonObject): AccessObject => ({
  id: text(row.id),
  name: text(row.name) ?? text(row.id) ?? '(unnamed)',
});

export const namesOf = (objects: AccessObject[]) => objects.map(({ name }) => name);
