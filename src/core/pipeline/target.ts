import type { Fleet } from '../fleet/fleet.ts';
import { type Target, titleOf } from '../fleet/model.ts';
import { resolveTarget } from '../fleet/resolve.ts';
import type { PlaceKey } from '../platform/store/tables/history.ts';
import { canPrompt, isCommandLine } from '../tool/caller.ts';
import { selectedControllerOf } from '../tool/selected-controller.ts';
import type { AnyTool } from '../tool/tool.ts';
import { UnifiError } from '../util/errors.ts';
import type { Call } from './call-state.ts';
import { findPlace } from './context-at.ts';

/** The one controller, console or site that a call is aimed at, where its tool has one. */
export async function targetOf(
  call: Call,
  tool: AnyTool,
  kind = tool.target,
): Promise<Target | undefined> {
  if (kind === 'none' || kind === 'fleet') return undefined;
  const { controls, entry } = call;
  const fleet = await call.context().fleet();
  const stored = call.request.target && (await requirePlace(fleet, call.request.target));
  // A stored site needs no lookup. For the rest, the resolver checks the caller's cover afresh.
  const target =
    kind === 'site' && stored?.site
      ? stored
      : await resolveTarget(fleet, {
          kind,
          cloudOnly: tool.target === 'account' || tool.cloudOnly === true,
          writing: entry.mutates,
          canSweep: !entry.mutates && 'all_controllers' in entry.controls,
          controller: stored?.controller.name ?? controls.controller,
          selected: stored || controls.controller ? undefined : await selectedController(call),
          console: stored?.controller.type === 'cloud' ? stored.console?.id : controls.console_id,
          site: controls.site_id,
        });
  call.auditor.target = target;
  if (target.site && !stored && !controls.site_id && fleet.sites(target.site.console).length > 1) {
    call.assumedSite = titleOf(target);
  }
  return target;
}

async function requirePlace(fleet: Fleet, key: PlaceKey): Promise<Target> {
  let target = findPlace(fleet, key);
  if (!target) {
    // The process that planned the call may know a site that it has not stored yet.
    const controller = fleet.controllerWithId(key.controller_id);
    if (controller?.enabled) await fleet.refresh(controller);
    target = findPlace(fleet, key);
  }
  if (target?.controller.enabled) return target;
  throw new UnifiError('not_found', 'Its site is gone, disabled, or outside your labels.', {
    hint: 'See `unifi site list --all-controllers`.',
  });
}

function selectedController({ caller, controls, entry, runtime }: Call) {
  // `controller use` may date from another day and another shell, so a write follows it only
  // when a person is about to read the plan.
  const attended = canPrompt(caller) && !controls.confirm;
  const distrusted = isCommandLine(caller) && entry.mutates && !attended;
  return selectedControllerOf(
    distrusted ? { ...caller, selection: undefined } : caller,
    runtime.settings,
  );
}
