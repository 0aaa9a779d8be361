import type { ColumnDefinitionBuilder as Column } from 'kysely';

export const required = (column: Column) => column.notNull();
export const key = (column: Column) => column.notNull().primaryKey();

/** Removing a controller removes the row, so a reused name inherits nothing. */
export const ownedByController = (column: Column) =>
  column.notNull().references('controllers.id').onDelete('cascade');
