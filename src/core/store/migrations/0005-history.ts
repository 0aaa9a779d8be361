import type { Migration } from 'kysely';

export type HistoryTables = object;

export const history: Migration = { up: () => Promise.resolve() };
