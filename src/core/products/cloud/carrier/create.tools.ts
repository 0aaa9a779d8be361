import * as z from 'zod';
import { onlyStep } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { hasCode, orElse, UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { getRecord, ifReadable, verdictOn } from '../account.ts';
import { enrol, namedDiff } from './changes.ts';
import { Directory, subscriberPath, SUBSCRIBERS, titleOf } from './directory.ts';
import { exclusively } from './exclusive.ts';
import { carrierTool, detailsInput, subscriberNumber } from './fields.ts';

async function holdersOf(directory: Directory, number: string): Promise<JsonObject[]> {
  return (await directory.subscribers()).filter((one) => one.subscriberNumber === number);
}

function refuseDuplicate([duplicate]: JsonObject[] = []): void {
  if (!duplicate) return;
  throw new UnifiError('conflict', `Subscriber ${titleOf(duplicate)} exists already.`, {
    hint: 'Change it with `unifi carrier subscriber update`, or add --allow-duplicate.',
    details: { subscriber_id: duplicate.id },
  });
}

export const createCarrierSubscriber = defineTool({
  ...carrierTool,
  name: 'create_carrier_subscriber',
  tier: 'write',
  description:
    'Create a subscriber, with a plan and a gateway if given. A number that is in use is refused, though the vendor would accept it.',
  input: {
    subscriber_number: subscriberNumber.describe('Your own reference, up to 32 characters'),
    ...detailsInput,
    allow_duplicate: z.boolean().optional().describe('Create even if the number is in use'),
  },
  async plan({ subscriber_number: number, allow_duplicate, ...details }, context) {
    const directory = new Directory(context);
    const warnings: string[] = [];
    if (!allow_duplicate) refuseDuplicate(await ifReadable(holdersOf(directory, number), warnings));
    const fields: JsonObject = { subscriberNumber: number, ...(await directory.fieldsOf(details)) };
    const { hostId, ...body } = fields;
    const step = {
      summary: `Create subscriber ${titleOf(fields)}${hostId ? ', then attach the host' : ''}`,
      target: { name: number },
      diff: await namedDiff(directory, {}, fields),
      request: { method: 'POST', path: SUBSCRIBERS, body },
      data: fields,
    };
    return { steps: [step], warnings, preview: { payload: body, host_id: hostId } };
  },
  apply: (plan, context, { subscriber_number, allow_duplicate }) =>
    exclusively(context, async (checkLease) => {
      const reading = holdersOf(new Directory(context), subscriber_number);
      const duplicates = await (allow_duplicate ? orElse(reading, []) : reading.catch(cannotCheck));
      if (!allow_duplicate) refuseDuplicate(duplicates);
      checkLease();
      return enrol(context, onlyStep(plan).data, new Set(duplicates.map(({ id }) => id)));
    }),
  verify: async (plan, context, { id }) =>
    verdictOn(await getRecord(context, subscriberPath(String(id))), onlyStep(plan).data),
  undo: 'The API cannot delete a subscriber.',
});

function cannotCheck(error: unknown): never {
  if (!hasCode(error, 'forbidden')) throw error;
  throw new UnifiError('forbidden', error.message, {
    hint: 'Checking that the number is free needs a key that may list subscribers. To create without checking, add --allow-duplicate.',
  });
}
