import type { Migration } from 'kysely';

export type UndoTables = object;

export const undo: Migration = { up: () => Promise.resolve() };
