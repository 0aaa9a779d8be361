import type { JsonObject } from '../values.ts';
import type { Device } from './model.ts';

// The Integration API leaves the `gateway` feature off some consoles.
const GATEWAY_MODEL = /^(UDM|UDR|UDW|UCG|UXG|USG|UGW|EFG)/i;
const NOT_ADOPTED = new Set<unknown>(['PENDING_ADOPTION', 'ADOPTION_FAILED']);

export function isGateway({ features, model }: Pick<Device, 'features' | 'model'>): boolean {
  return features.includes('gateway') || GATEWAY_MODEL.test(model ?? '');
}

/** A device that awaits adoption is listed by every controller that can hear it. */
export function isAdopted({ adopted, state }: JsonObject): boolean {
  return adopted !== false && !NOT_ADOPTED.has(state);
}
