// Each role may use the tier at its own position and those before it.
export const TIERS = ['read', 'write', 'destructive', 'fleet-admin'] as const;

/** The tiers that change something. */
export const WRITE_TIERS = ['write', 'destructive', 'fleet-admin'] as const;

export const ROLES = ['viewer', 'operator', 'admin', 'fleet-admin'] as const;

export type Tier = (typeof TIERS)[number];

export type Role = (typeof ROLES)[number];
