import type { Migration } from 'kysely';
import { key, required } from './columns.ts';

export interface GatewayTables {
  /** What is secret or learned about a server. How to reach it is a preference with this id. */
  upstreams: {
    id: string;
    /** Its variables and headers. */
    sealed: string;
    /** JSON of `RemoteTool[]`. */
    tools: string;
    discovered_at: number | null;
    last_error: string | null;
    /** In a row. */
    failures: number;
    /** Set while its breaker is open or half open. */
    rested_until: number | null;
    weight: number;
    latency_ms: number | null;
  };
  route_turns: { tool: string; turn: number };
  tool_usage: {
    tool: string;
    /** When the hour began. */
    hour: number;
    /** JSON of `Tally`. */
    tally: string;
  };
}

export const gateway: Migration = {
  async up({ schema }) {
    await schema
      .createTable('upstreams')
      .addColumn('id', 'text', key)
      .addColumn('sealed', 'text', required)
      .addColumn('tools', 'text', required)
      .addColumn('discovered_at', 'bigint')
      .addColumn('last_error', 'text')
      .addColumn('failures', 'integer', required)
      .addColumn('rested_until', 'bigint')
      .addColumn('weight', 'integer', required)
      .addColumn('latency_ms', 'double precision')
      .execute();
    await schema
      .createTable('route_turns')
      .addColumn('tool', 'text', key)
      .addColumn('turn', 'bigint', required)
      .execute();
    await schema
      .createTable('tool_usage')
      .addColumn('hour', 'bigint', required)
      .addColumn('tool', 'text', required)
      .addColumn('tally', 'text', required)
      .addPrimaryKeyConstraint('tool_usage_key', ['hour', 'tool'])
      .execute();
  },
};
