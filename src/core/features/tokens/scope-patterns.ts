import type { Scope } from '../../auth/principal.ts';
import { UPSTREAM_MODULE } from '../../tool/authorise.ts';
import { catalogue } from '../../tool/catalogue.ts';
import { invalid } from '../../util/errors.ts';
import { matchesGlob } from '../../util/glob.ts';
import { nearest } from '../../util/nearest.ts';

/** A mistyped denial would deny nothing, and nobody would notice. */
export function checkPatterns(scope: Scope): void {
  const modules = [...new Set(catalogue().map((entry) => entry.module)), UPSTREAM_MODULE];
  const tools = catalogue().flatMap((entry) => [entry.name, ...entry.aliases]);
  mustMatch('module', [...(scope.allowModules ?? []), ...scope.denyModules], modules);
  mustMatch('tool', [...(scope.allowTools ?? []), ...scope.denyTools], tools);
}

function mustMatch(kind: string, patterns: string[], names: string[]): void {
  const idle = patterns.find((pattern) => !names.some((name) => matchesGlob(name, pattern)));
  if (idle === undefined) return;
  const similar = nearest(idle, names);
  throw invalid(
    `The pattern "${idle}" matches no ${kind}.`,
    similar.length > 0 ? `Did you mean ${similar.join(', ')}?` : 'See `unifi tools list`.',
  );
}
