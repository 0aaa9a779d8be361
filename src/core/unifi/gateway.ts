import type { JsonObject } from '../util/values.ts';
import { type RoleEvidence, roleOf } from './role.ts';

const NOT_ADOPTED = new Set<unknown>(['PENDING_ADOPTION', 'ADOPTION_FAILED']);

export const isGateway = (device: RoleEvidence) => roleOf(device) === 'gateway';

/** A device that awaits adoption is listed by every controller that can hear it. */
export function isAdopted({ adopted, state }: JsonObject): boolean {
  return adopted !== false && !NOT_ADOPTED.has(state);
}
