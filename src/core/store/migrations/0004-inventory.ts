import type { Migration } from 'kysely';

export type InventoryTables = object;

export const inventory: Migration = { up: () => Promise.resolve() };
