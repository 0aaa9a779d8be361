import { type Target, titleOf } from '../fleet/model.ts';
import { resolveTarget } from '../fleet/resolve.ts';
import { SELECTED_CONTROLLER } from '../settings/registry.ts';
import type { Settings } from '../settings/settings.ts';
import type { Caller } from './caller.ts';
import type { Call } from './call-state.ts';
import type { AnyTool } from './tool.ts';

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
  call.trail.target = target;
  if (target.site && !controls.site_id && fleet.sites(target.site.console).length > 1) {
    call.assumedSite = titleOf(target);
  }
  return target;
}

/** Over MCP the session's choice is the more recent; on the CLI the environment is. */
export async function standingChoice({ door, selection }: Caller, settings: Settings) {
  const fromEnvironment = settings.get(SELECTED_CONTROLLER);
  if (door === 'cli') return fromEnvironment ?? selection?.get();
  return (await selection?.get()) ?? fromEnvironment;
}

function selectedController({ caller, controls, entry, runtime }: Call) {
  // `controller use` may date from another day and another shell, so a write follows it only
  // when a person is about to read the plan.
  const attended = caller.prompt !== undefined && !controls.confirm;
  const distrusted = caller.door === 'cli' && entry.mutates && !attended;
  return standingChoice(
    distrusted ? { ...caller, selection: undefined } : caller,
    runtime.settings,
  );
}
