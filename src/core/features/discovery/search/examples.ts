// Example requests, which the build gathers from every `search-examples.txt` into a file beside the
// catalogue. Only a search loads them.
import { createRequire } from 'node:module';

/** By tool name. */
export type ExampleRequests = Map<string, string[]>;

export function exampleRequests(): ExampleRequests {
  const besideCatalogue = createRequire(createRequire(import.meta.url).resolve('#catalogue'));
  return new Map(besideCatalogue('./search-examples.json') as [string, string[]][]);
}
