/**
 * Most tests use MCP to reach something else, so their servers need no approval and give out
 * secrets. A test of those guards passes `guarded`, and gets the product's own defaults.
 */
export const trustUnless = (guarded) =>
  guarded ? {} : { MCP_UNATTENDED: 'fleet-admin', MCP_ALLOW_SECRETS: 'true' };
