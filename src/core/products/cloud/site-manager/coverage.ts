// A cloud account knows nothing of local controllers, so its totals can pass for the whole fleet's.
import { DuplicateRoutes } from '../../../fleet/duplicate-routes.ts';
import type { Fleet } from '../../../fleet/fleet.ts';
import type { Controller } from '../../../fleet/model.ts';
import { isCommandLine } from '../../../tool/caller.ts';
import { findEntry } from '../../../tool/catalogue.ts';
import type { AccountContext } from '../../../tool/context.ts';
import { counted } from '../../../util/counted.ts';

/** A field for the result, where it leaves out local controllers. `fleetTool` covers those too. */
export async function coverageOf(
  { fleet, caller }: AccountContext,
  fleetTool: string,
): Promise<{ coverage?: string }> {
  const missed = localOnlyControllers(await fleet());
  if (missed.length === 0) return {};
  const command = isCommandLine(caller) && findEntry(fleetTool)?.command;
  return {
    coverage:
      `This covers the cloud only, and leaves out ${counted(missed.length, 'local controller')}. ` +
      `For the whole fleet, use ${command ? `\`unifi ${command}\`` : fleetTool}.`,
  };
}

/** Those not known to be a console that a cloud account lists too. */
function localOnlyControllers(fleet: Fleet): Controller[] {
  const enabled = fleet.controllers().filter(({ enabled }) => enabled);
  const routes = new DuplicateRoutes(enabled.flatMap((controller) => fleet.consoles(controller)));
  const isInCloud = (controller: Controller) =>
    controller.type === 'cloud' ||
    fleet
      .consoles(controller)
      .some((console) => routes.of(console).some((route) => route.controller.type === 'cloud'));
  return enabled.filter((controller) => !isInCloud(controller));
}
