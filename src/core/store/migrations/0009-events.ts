import type { Migration } from 'kysely';

export type EventTables = object;

export const events: Migration = { up: () => Promise.resolve() };
