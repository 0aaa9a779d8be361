// Sales and refunds, which Protect shows over a camera's footage.
import * as z from 'zod';
import { conform } from '../../resources/conform.ts';
import { edit, editInputs, flag } from '../../resources/edits.ts';
import { reference } from '../../resources/read-tools.ts';
import { shapeFor } from '../../resources/schema.ts';
import { apiPath } from '../../unifi/envelope.ts';
import type { JsonObject } from '../../util/values.ts';
import { defineAction } from './action.ts';
import { find } from './api.ts';
import { cameras } from './protect.resource.ts';
import { protectShapes } from './schemas.generated.ts';

const OPERATION = 'POST /v1/pos/cameras/{id}/transactions';

const flags = {
  external_id: flag(z.string().describe("The till's own id for it"), 'externalId'),
  amount: flag(z.number().describe('The total'), 'amount'),
  currency: flag(z.string().describe('An ISO code, such as EUR'), 'currency'),
  type: flag(z.enum(['sale', 'refund']).describe('What it was (default: sale)'), 'type'),
};

function transactionOf(input: JsonObject): JsonObject {
  const shape = shapeFor(protectShapes, OPERATION);
  return conform({ shape, defaults: { type: 'sale' }, ...edit({}, input, flags, shape) }).wanted;
}

export const recordProtectTransaction = defineAction({
  name: 'record_protect_transaction',
  operation: OPERATION,
  tier: 'write',
  description: "Record a sale or a refund as a camera's event, to be shown over its footage.",
  tags: ['POS', 'point of sale', 'till', 'receipt'],
  input: { camera_id: reference(cameras), ...editInputs(flags) },
  check: (input) => void transactionOf(input),
  async order(input, context) {
    const body = transactionOf(input);
    const camera = await find(cameras, input.camera_id, context);
    return {
      summary: `Record ${String(body.type)} ${String(body.externalId)} on camera ${camera.name}`,
      subject: camera,
      request: { method: 'POST', path: apiPath`/v1/pos/cameras/${camera.id}/transactions`, body },
      undo: 'The API cannot delete an event.',
    };
  },
});
