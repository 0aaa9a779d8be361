// How often `search_tools` puts a right tool first, and in its top three. Each line of a request file
// is an operator's request, a tab, and the tools that would do, apart by spaces. All are model-labelled.
// Never tune against a held-out file, or read its misses: it says how new requests will fare.
// To measure a file of your own: SEARCH_REQUESTS=FILE npm run bench -- search
import { readFileSync } from 'node:fs';
import { makeHome, pathOf } from './support/harness.js';

export default async function () {
  const home = makeHome();
  const own = process.env.SEARCH_REQUESTS;
  const sets = own
    ? [[own, own]]
    : [
        ['Tuned requests', pathOf('bench/support/requests.tsv')],
        ['Held-out requests', pathOf('bench/support/held-out-requests.tsv')],
        ['Held-out Chinese requests', pathOf('bench/support/held-out-chinese-requests.tsv')],
      ];
  const measures = [];
  const sizes = [];
  for (const [name, file] of sets) {
    const results = await answers(home, file);
    measures.push(share(`${name}: a right tool first`, results, 1), {
      ...share(`${name}: in the top three`, results, 3),
      atLeast: 90,
    });
    sizes.push(...results.map(({ bytes }) => bytes));
  }
  return [
    ...measures,
    { name: 'Largest search result', value: Math.max(...sizes), unit: ' bytes', atMost: 4000 },
  ];
}

function requestsIn(file) {
  const lines = readFileSync(file, 'utf8').split(/\r?\n/);
  return lines.flatMap((line, index) => {
    if (line.trim() === '') return [];
    const [query, tools = ''] = line.split('\t');
    if (!tools.trim()) throw new Error(`${file}:${index + 1} needs a request, a tab, and tools.`);
    return [{ query, right: tools.trim().split(/[ ,]+/) }];
  });
}

async function answers({ unifi }, file) {
  const results = [];
  for (const { query, right } of requestsIn(file)) {
    const result = JSON.parse((await unifi(['tools', 'search', '--json', '--', query])).stdout);
    const place = result.data.findIndex(({ name }) => right.includes(name)) + 1 || Infinity;
    results.push({ place, bytes: Buffer.byteLength(JSON.stringify(result)) });
  }
  return results;
}

function share(name, results, top) {
  const hits = results.filter(({ place }) => place <= top).length;
  const value = (100 * hits) / results.length;
  return { name, value, unit: '%', detail: `${hits} of ${results.length}` };
}
