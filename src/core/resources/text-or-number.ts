import * as z from 'zod';

/** Text that JSON and YAML may give as a number, such as a port or a channel. */
export const textOrNumber = (schema: z.ZodString) =>
  z
    .preprocess((value) => (typeof value === 'number' ? String(value) : value), schema)
    .meta({ ...schema.meta() });
