import { hasLabelScope, isLimited, type Principal } from '../access/principal.ts';
import { UnifiError } from '../errors.ts';
import type { ToolEntry } from '../pipeline/catalogue.ts';

/** Every upstream tool's module. Scopes pick one server by the pattern `SERVER__*`. */
export const UPSTREAM_MODULE = 'upstream';

/**
 * An upstream server acts with its own credentials and may be a replica of this one, where a
 * token's labels and denials would mean nothing.
 */
export function upstreamRefusal(tool: ToolEntry, principal: Principal): UnifiError | undefined {
  if (tool.module !== UPSTREAM_MODULE || !isLimited(principal)) return undefined;
  const { scope } = principal;
  if (hasLabelScope(scope)) {
    return new UnifiError('forbidden', `A token limited by labels cannot use ${tool.name}.`, {
      hint: 'An upstream server cannot be held to those labels. Use a token that has none.',
    });
  }
  if (scope.allowModules ?? scope.allowTools) return undefined;
  return new UnifiError('forbidden', `This token does not cover ${tool.name}.`, {
    hint: `A token with denials must allow upstream tools by name, or the module ${UPSTREAM_MODULE}.`,
  });
}
