import type * as z from 'zod';
import { Refusal } from '../server/messages.ts';

/** A request's body, or a 400 with the API's code that names the first bad field. */
export function bodyAs<T>(schema: z.ZodType<T>, body: unknown, code: string): T {
  const parsed = schema.safeParse(body);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Refusal(400, `${issue?.path.join('.') ?? ''}: ${issue?.message ?? ''}`, code);
}
