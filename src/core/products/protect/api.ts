// What Protect's tools share: their place in the catalogue, and the reads that many of them need.
import { titleOf } from '../../fleet/model.ts';
import { locate, openCollection } from '../../resources/collection.ts';
import { nameOf, type Resource } from '../../resources/resource.ts';
import type { ConsoleContext } from '../../tool/context.ts';
import { badResponse } from '../../unifi/failures.ts';
import { UnifiError } from '../../util/errors.ts';
import { isObject, type JsonObject } from '../../util/values.ts';
import { MODULE, NEEDS } from './declaring.ts';

export const NVR_PATH = '/v1/nvrs';

export const onProtect = { module: MODULE, target: 'console' } as const;

export const standingFor = (operations: string[]) => ({ needs: NEEDS, operations });

export const protectOf = ({ api }: ConsoleContext) => api.integration('protect');

export async function readObject(context: ConsoleContext, path: string): Promise<JsonObject> {
  const reply = await protectOf(context).request({ path });
  if (isObject(reply)) return reply;
  throw badResponse(titleOf(context), `the reply to ${path} is not an object`);
}

/** An object as it was just read. */
export interface ProtectMatch {
  id: string;
  name: string;
  path: string;
  fields: JsonObject;
}

export async function find(
  resource: Resource,
  query: string,
  context: ConsoleContext,
): Promise<ProtectMatch> {
  const collection = await openCollection(resource, context);
  const { id, shown } = await locate(collection, query);
  return { id, name: nameOf(resource, shown), path: collection.path(id), fields: shown };
}

/** Protect would answer 503, which reads as though the console itself were starting. */
export async function findConnected(resource: Resource, query: string, context: ConsoleContext) {
  const device = await find(resource, query, context);
  if (device.fields.state !== 'DISCONNECTED') return device;
  const message = `${titleOf(context)}: ${resource.nouns[0]} ${device.name} is disconnected.`;
  throw new UnifiError('unavailable', message, { hint: 'Check its power and its link.' });
}
