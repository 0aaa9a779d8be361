// Stands in for the MCP server's platform module, which loads a JSON Schema compiler at start-up.
// Our server is given its own validator, so the default one is never built.
export { default as process } from 'node:process';
export const DefaultJsonSchemaValidator = undefined;
