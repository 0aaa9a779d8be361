import { json, Refusal } from '../../server/messages.ts';
import type { ConsoleApi, ConsoleModule } from '../context.ts';

export type Routes = ConsoleModule['routes'];

const ERROR_NAMES: Record<number, string> = { 400: 'BAD_REQUEST', 404: 'NOT_FOUND' };

export const protect: ConsoleApi = {
  application: 'protect',
  base: '/integration',
  access: 'official',
  error: ({ status, message, code }) =>
    json({ error: message, name: code ?? ERROR_NAMES[status] ?? 'API_ERROR' }, status),
};

export const NO_CONTENT = { status: 204 };

export function demand(condition: unknown, complaint: string, status = 400): asserts condition {
  if (!condition) throw new Refusal(status, complaint);
}
