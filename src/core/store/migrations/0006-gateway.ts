import type { Migration } from 'kysely';

export type GatewayTables = object;

export const gateway: Migration = { up: () => Promise.resolve() };
