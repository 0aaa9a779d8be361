import { openCollection } from '../../resources/collection.ts';
import type { ConsoleContext } from '../../tool/context.ts';
import { hasCode } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';
import { DEVICES } from './protect.resource.ts';

/** Devices of every kind. An older Protect has no path for the newer kinds. */
export async function allDevices(context: ConsoleContext): Promise<JsonObject[]> {
  const lists = DEVICES.map(async (resource) => {
    try {
      const { data } = await (await openCollection(resource, context)).list();
      return data.map((device): JsonObject => ({ ...device, kind: resource.nouns[0] }));
    } catch (error) {
      if (hasCode(error, 'not_found')) return [];
      throw error;
    }
  });
  return (await Promise.all(lists)).flat();
}
