// A subscriber's fields: the vendor's limits, and the vendor's names for them.
import * as z from 'zod';
import { jsonObject } from '../../../tool/inputs.ts';
import { type JsonObject, withoutBlanks } from '../../../util/values.ts';
import { reference } from '../account.ts';

export const carrierTool = {
  module: 'carrier',
  target: 'account' as const,
  tags: ['isp', 'customer', 'billing', 'subscription', 'tariff', 'fabric'],
};

export const subscriberInput = reference('Subscriber: number, name, email or id');
export const planInput = reference('Service plan: name or id');
export const hostInput = reference("The subscriber's gateway: name, MAC or host id");

/** The vendor's limits count bytes, of which an accented letter has two or more. */
export const upToBytes = (most: number) =>
  z
    .string()
    .trim()
    .min(1)
    .refine((text) => Buffer.byteLength(text) <= most, `is longer than ${most} bytes`);

export const subscriberNumber = z.string().trim().min(1).max(32);

export const detailsInput = {
  name: upToBytes(128).optional().describe("The subscriber's name"),
  email: z
    .email({ pattern: z.regexes.html5Email })
    .max(255)
    .regex(/@.+\./, 'Invalid email address')
    .optional()
    .describe('Email address'),
  notes: upToBytes(4096).optional().describe('Notes'),
  service_address: upToBytes(1024).optional().describe('Where the service is installed'),
  plan_id: planInput.optional(),
  host_id: hostInput.optional(),
  metadata: jsonObject('Fields of your own, which replace any there now')
    .refine((value) => Buffer.byteLength(JSON.stringify(value)) <= 8192, 'is over 8192 bytes')
    .optional(),
};

export type Details = z.output<z.ZodObject<typeof detailsInput>>;

/** The fields that need no look-up, as the vendor names them. */
export function plainFields({
  name,
  email,
  notes,
  service_address,
  metadata,
}: Details): JsonObject {
  return withoutBlanks({ name, email, notes, serviceAddress: service_address, metadata });
}
