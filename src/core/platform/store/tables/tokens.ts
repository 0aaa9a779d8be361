export interface TokenTables {
  tokens: {
    id: string;
    name: string;
    /** The token's SHA-256, in hex. The token itself is never stored. */
    digest: string;
    role: string;
    /** JSON of `Scope`. */
    scope: string;
    created_by: string;
    created_at: number;
    expires_at: number | null;
    revoked_at: number | null;
    last_used_at: number | null;
  };
}
