import { type Target, titleOf } from '../fleet/model.ts';
import { resolveTarget } from '../fleet/resolve.ts';
import { selectedControllerOf } from '../tool/selected-controller.ts';
import type { AnyTool } from '../tool/tool.ts';
import type { Call } from './call-state.ts';

/** The one controller, console or site that a call is aimed at, where its tool has one. */
export async function targetOf(
  call: Call,
  tool: AnyTool,
  kind = tool.target,
): Promise<Target | undefined> {
  if (kind === 'none' || kind === 'fleet') return undefined;
  const { controls, entry } = call;
  const fleet = await call.context().fleet();
  const target = await resolveTarget(fleet, {
    kind,
    cloudOnly: tool.target === 'account' || tool.cloudOnly === true,
    writing: entry.mutates,
    controller: controls.controller,
    selected: controls.controller ? undefined : await selectedController(call),
    console: controls.console_id,
    site: controls.site_id,
  });
  call.auditor.target = target;
  if (target.site && !controls.site_id && fleet.sites(target.site.console).length > 1) {
    call.assumedSite = titleOf(target);
  }
  return target;
}

function selectedController({ caller, controls, entry, runtime }: Call) {
  // `controller use` may date from another day and another shell, so a write follows it only
  // when a person is about to read the plan.
  const attended = caller.prompt !== undefined && !controls.confirm;
  const distrusted = caller.channel === 'cli' && entry.mutates && !attended;
  return selectedControllerOf(
    distrusted ? { ...caller, selection: undefined } : caller,
    runtime.settings,
  );
}
