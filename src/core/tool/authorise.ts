// The one place that decides who may use a tool. Which sites they may reach is decided by `Fleet`.
import { presetGrants } from '../auth/presets.ts';
import {
  type Channel,
  hasLabelScope,
  isLimited,
  leastRoleFor,
  type Principal,
  roleAllows,
  type Scope,
} from '../auth/principal.ts';
import { READ_ONLY } from '../platform/settings/access.ts';
import type { Settings } from '../platform/settings/settings.ts';
import { UnifiError } from '../util/errors.ts';
import { matchesGlob } from '../util/glob.ts';
import { deniedModule } from './denials.ts';
import type { ToolEntry } from './entry.ts';

/** Every upstream tool's module. Scopes pick one server by the pattern `SERVER__*`. */
export const UPSTREAM_MODULE = 'upstream';

/** A caller needs these to find its way at all, so only a denial by exact name closes them. */
const ALWAYS_IN_SCOPE = new Set(['controller_selection', 'server', 'discovery', 'approvals']);

export interface AuthContext {
  principal: Principal;
  channel: Channel;
  /** Set for a remote command line. */
  remote?: object | undefined;
  settings: Settings;
  /** The tool reverses the caller's own change, so it needs no more rights than that change did. */
  isOwnUndo?: boolean;
}

export function mayUse(tool: ToolEntry, auth: AuthContext): boolean {
  return refusalOf(tool, auth) === undefined;
}

export function refusalOf(
  tool: ToolEntry,
  { principal, channel, remote, settings, isOwnUndo = false }: AuthContext,
): UnifiError | undefined {
  if (tool.mutates && settings.get(READ_ONLY)) return readOnlyRefusal(tool);
  if (tool.localOnly && remote && !tool.remoteCommandLine) return serverOnlyRefusal(tool);
  if (tool.localOnly && !remote && channel !== 'cli') {
    return new UnifiError('local_only', `${tool.name} runs from the command line only.`, {
      hint: `Ask the operator to run \`unifi ${tool.command ?? `tools call ${tool.name}`}\`.`,
    });
  }
  const tier = isOwnUndo || presetGrants(principal.scope, tool.name) ? 'write' : tool.tier;
  if (!roleAllows(principal.role, tier)) {
    const needed = leastRoleFor(tier);
    return new UnifiError(
      'forbidden',
      `${tool.name} needs the ${needed} role, and this caller's role is ${principal.role}.`,
      { hint: `Ask a fleet-admin for a token with the ${needed} role.` },
    );
  }
  if (!inScope(tool, principal.scope, isOwnUndo)) {
    const denied = deniedModule(tool, principal.scope);
    const { preset } = principal.scope;
    if (preset && !denied) {
      return new UnifiError('forbidden', `This ${preset} token does not cover ${tool.name}.`, {
        hint: 'Ask someone with more rights to do it. `unifi tools list` shows what this token may use.',
      });
    }
    return new UnifiError('forbidden', `This token does not cover ${tool.name}.`, {
      hint: denied
        ? `It denies the module ${denied}. Ask a fleet-admin for a token that does not.`
        : `Ask a fleet-admin for a token that allows it, or its module, ${tool.module}.`,
    });
  }
  if (tool.optIn && !isOptedIn(tool, principal)) {
    return new UnifiError('forbidden', `This token does not cover ${tool.name}.`, {
      hint: `A token must allow it by name, or the module ${tool.module}. Ask a fleet-admin for one that does.`,
    });
  }
  if (tool.tier === 'fleet-admin' && !tool.honoursScope && isLimited(principal)) {
    return new UnifiError('forbidden', `A limited token cannot use ${tool.name}.`, {
      hint: 'It acts on the whole installation, so it needs a fleet-admin without limits.',
    });
  }
  // An upstream server acts with its own credentials and may be a replica of this one, where a
  // token's labels and denials would mean nothing.
  const upstream = tool.module === UPSTREAM_MODULE;
  const { scope } = principal;
  if (upstream && hasLabelScope(scope)) {
    return new UnifiError('forbidden', `A token limited by labels cannot use ${tool.name}.`, {
      hint: 'An upstream server cannot be held to those labels. Use a token that has none.',
    });
  }
  if (upstream && isLimited(principal) && !scope.allowModules && !scope.allowTools) {
    return new UnifiError('forbidden', `This token does not cover ${tool.name}.`, {
      hint: `A token with denials must allow upstream tools by name, or the module ${UPSTREAM_MODULE}.`,
    });
  }
  return undefined;
}

export function readOnlyRefusal({ name }: ToolEntry): UnifiError {
  return new UnifiError('read_only', `${name} makes changes, and this is read-only mode.`, {
    hint: `Whoever runs unifi can unset ${READ_ONLY.name} or drop --read-only.`,
  });
}

export function serverOnlyRefusal({ name }: ToolEntry): UnifiError {
  return new UnifiError('local_only', `${name} must run on the server itself.`, {
    hint: "It uses the server's files, programs or trust. Run it there, or add --local for this machine's own store.",
  });
}

/** A wildcard may date from before the tool existed, so it is no consent. */
function isOptedIn({ name, module }: ToolEntry, { id, scope }: Principal): boolean {
  const isToken = id !== 'local';
  return (
    !isToken ||
    Boolean(scope.allowModules?.includes(module)) ||
    Boolean(scope.allowTools?.includes(name))
  );
}

function inScope(tool: ToolEntry, scope: Scope, isOwnUndo: boolean): boolean {
  const names = [tool.name, ...tool.aliases];
  if (ALWAYS_IN_SCOPE.has(tool.module) && !tool.mutates) {
    const named = names.some((name) => scope.denyTools.includes(name));
    return !named && !scope.denyModules.includes(tool.module);
  }
  const byModule = (pattern: string) => matchesGlob(tool.module, pattern);
  const byName = (pattern: string) => names.some((name) => matchesGlob(name, pattern));
  if (deniedModule(tool, scope) || scope.denyTools.some(byName)) return false;
  if (scope.preset) {
    const isRead = tool.tier === 'read' && tool.module !== UPSTREAM_MODULE;
    if (isRead || isOwnUndo || presetGrants(scope, tool.name)) return true;
  } else if (!scope.allowModules && !scope.allowTools) return true;
  return (scope.allowModules ?? []).some(byModule) || (scope.allowTools ?? []).some(byName);
}
