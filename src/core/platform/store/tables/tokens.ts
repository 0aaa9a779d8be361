import type { Tier } from '../../roles.ts';

export interface TokenTables {
  tokens: {
    id: string;
    name: string;
    /** The token's SHA-256, in hex. The token itself is never stored. */
    digest: string;
    role: string;
    /** JSON of `Scope`. */
    scope: string;
    /** The highest tier that needs no person's approval over MCP. Null for none. */
    unattended: Tier | null;
    /** 1 if its changes wait for somebody else's approval. */
    needs_approval: number;
    /** The issuer's name, which for a token is unique. */
    created_by: string;
    created_at: number;
    expires_at: number | null;
    revoked_at: number | null;
    last_used_at: number | null;
  };
}
