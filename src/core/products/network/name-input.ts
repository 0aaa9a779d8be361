import * as z from 'zod';

export const nameInput = z
  .string()
  .trim()
  .min(1)
  .max(128)
  .refine((name) => !/\p{Cc}/u.test(name), 'expected one line, without control characters');
