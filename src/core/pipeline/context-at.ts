import type { Fleet } from '../fleet/fleet.ts';
import type { Target } from '../fleet/model.ts';
import { Selector, type SweepRequest } from '../fleet/selection.ts';
import type { PlaceKey } from '../platform/store/tables/history.ts';
import type { Context, Contexts } from '../tool/context.ts';
import type { TargetKind } from '../tool/entry.ts';

/** The context that a tool with this kind of target is promised. */
export async function contextAt(
  context: Context,
  kind: TargetKind,
  target: Target | undefined,
  selection: SweepRequest = {},
): Promise<Contexts[TargetKind]> {
  if (kind === 'fleet') return { ...context, selection };
  if (kind === 'none' || !target) return context;
  const fleet = await context.fleet();
  if (target.console) return { ...context, ...target, api: await fleet.api(target.console) };
  const { controller } = target;
  if (kind === 'account') return { ...context, controller, cloud: await fleet.cloud(controller) };
  const sites = async () => {
    await fleet.refresh(controller);
    const controllers = selection.controllers ?? [controller.name];
    const selector = new Selector(fleet, { ...selection, controllers });
    return selector.consoles(controller).flatMap((console) => selector.sites(console));
  };
  return { ...context, controller, sites };
}

/** A stored place, unless it is gone or the caller's labels do not cover it. */
export function findPlace(fleet: Fleet, key: PlaceKey): Target | undefined {
  const controller = fleet.controllerWithId(key.controller_id);
  if (!controller) return undefined;
  if (!key.console_id) return fleet.coversController(controller) ? { controller } : undefined;
  const console = fleet.consoles(controller).find(({ id }) => id === key.console_id);
  if (!console) return undefined;
  if (!key.site) return fleet.coversConsole(console) ? { controller, console } : undefined;
  const site = fleet.sites(console).find(({ shortName }) => shortName === key.site);
  return site && { controller, console, site };
}
