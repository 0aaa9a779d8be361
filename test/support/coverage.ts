// Holds tools against the operations of a vendor's spec that they say they stand for.
import { toolsIn } from '../../src/core/app/built-in-tools.ts';
import { catalogue } from '../../src/core/tool/catalogue.ts';
import { readSpec } from './specs.ts';

/** The catalogue's entries that pass the test, each with its tool's `needs` and `operations`. */
export async function backedEntries(test) {
  const entries = catalogue().filter(test);
  const files = [...new Set(entries.map(({ file }) => file))];
  const tools = (
    await Promise.all(files.flatMap((file) => [toolsIn(file, false), toolsIn(file, true)]))
  ).flat();
  return entries.map((entry) => {
    const { needs, operations = [] } = tools.find(({ name }) => name === entry.name);
    return { ...entry, needs, operations };
  });
}

/** As in `GET /v1/sites/{id}/devices`. */
export const operationsIn = (spec) =>
  Object.entries(readSpec(spec).paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((verb) => `${verb.toUpperCase()} ${path.replace(/\{\w+\}/g, '{id}')}`),
  );

/** Those of the operations that are not among the requests. */
export function unsent(operations, requests, { application, viaConnector }) {
  const base = `${viaConnector ? '/v1/connector/consoles/[^/]+' : ''}/proxy/${application}/integration`;
  return operations.filter((operation) => {
    const [verb, template] = operation.replaceAll('{id}', '[^/]+').split(' ');
    const pattern = new RegExp(`^${base}${template}$`);
    return !requests.some(({ method, path }) => method === verb && pattern.test(path));
  });
}
