import type { Migration } from 'kysely';

export type RolloutTables = object;

export const rollouts: Migration = { up: () => Promise.resolve() };
