export interface GatewayTables {
  /**
   * A server's secrets and state. Its address or command is in the preferences, under the same id.
   */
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
