import type { Fleet } from '../../fleet/fleet.ts';
import type { Controller } from '../../fleet/model.ts';
import { invalid } from '../../util/errors.ts';

/** A controller that can be edited, which the environment's cannot. */
export function registered(fleet: Fleet, name: string): Controller {
  const controller = fleet.controller(name);
  if (controller.registered) return controller;
  throw invalid(
    `${controller.name} comes from UNIFI_API_KEY, and is not in the registry.`,
    'Change the environment (UNIFI_LOCAL_FINGERPRINT pins its certificate), or register it with `unifi controller add`.',
  );
}

export function findRegistered(fleet: Fleet, name: string): Controller | undefined {
  const controller = fleet.findController(name);
  return controller?.registered ? controller : undefined;
}
