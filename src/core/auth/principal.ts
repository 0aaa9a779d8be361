import type { Role, Tier } from '../platform/roles.ts';
import { ROLES, TIERS } from '../platform/roles.ts';
import type { Labels } from '../util/values.ts';
import type { PresetName } from './presets.ts';

/** Limits beyond the role. Patterns are globs, a denial wins, and null allows all. */
export interface Scope {
  allowModules: string[] | null;
  denyModules: string[];
  allowTools: string[] | null;
  denyTools: string[];
  /** A site must have all of these labels. */
  labels: Labels;
  /** It allows only what this preset does, besides what its allow lists name. */
  preset?: PresetName | undefined;
}

export const UNLIMITED: Scope = {
  allowModules: null,
  denyModules: [],
  allowTools: null,
  denyTools: [],
  labels: {},
};

export interface Principal {
  /** `local`, `env:DIGEST` or `token:ID`. */
  id: string;
  /** The token's name, or the system's `user@host`. */
  name: string;
  role: Role;
  /** Not an issued token, so it cannot be revoked. */
  breakGlass: boolean;
  scope: Scope;
  /** The highest tier for which its `confirm` is enough over MCP. */
  unattended?: Tier | undefined;
  /** Its changes wait for somebody else's approval, however it confirms them. */
  needsApproval?: boolean;
  /** Set while an approved change is applied in its name: who approved it, and by which channel. */
  approval?: { id: string; by: string; channel: Channel; remote?: boolean };
}

export function roleAllows(role: Role, tier: Tier): boolean {
  return ROLES.indexOf(role) >= TIERS.indexOf(tier);
}

export function leastRoleFor(tier: Tier): Role {
  return ROLES[TIERS.indexOf(tier)] ?? 'fleet-admin';
}

export function lowerRole(one: Role, other: Role): Role {
  return ROLES.indexOf(one) <= ROLES.indexOf(other) ? one : other;
}

export function isLimited({ scope }: Principal): boolean {
  const denials = scope.denyModules.length + scope.denyTools.length;
  return (
    Boolean(scope.allowModules ?? scope.allowTools ?? scope.preset) ||
    denials > 0 ||
    hasLabelScope(scope)
  );
}

export function hasLabelScope(scope: Scope): boolean {
  return Object.keys(scope.labels).length > 0;
}

/** How a call arrives. */
export type Channel = 'cli' | 'stdio' | 'http';
