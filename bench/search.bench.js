// How often `unifi tools search` puts a right tool in its top three. Each line of the two files is an
// operator's request, a tab, and the tools that would do. They are model-labelled, and each was written
// before it was tried. Tune against the first file alone: the second says how new requests will fare.
import { readFileSync } from 'node:fs';
import { makeHome, pathOf } from './support/harness.js';

export default async function () {
  const home = makeHome();
  const tuned = await answers(home, 'requests.tsv');
  const heldOut = await answers(home, 'held-out-requests.tsv');
  return [
    { ...topThree('Right tool in the top three', tuned), atLeast: 90 },
    topThree('The same, on requests never tuned against', heldOut),
    {
      name: 'Largest search result',
      value: Math.max(...[...tuned, ...heldOut].map(({ bytes }) => bytes)),
      unit: ' bytes',
      atMost: 4000,
    },
  ];
}

async function answers({ unifi }, file) {
  const lines = readFileSync(pathOf(`bench/support/${file}`), 'utf8')
    .trim()
    .split('\n');
  const results = [];
  for (const [query, right] of lines.map((line) => line.split('\t'))) {
    const result = JSON.parse((await unifi(['tools', 'search', query, '--json'])).stdout);
    const found = result.data.slice(0, 3).some(({ name }) => right.split(' ').includes(name));
    results.push({ found, bytes: Buffer.byteLength(JSON.stringify(result)) });
  }
  return results;
}

function topThree(name, results) {
  const hits = results.filter(({ found }) => found).length;
  const value = (100 * hits) / results.length;
  return { name, value, unit: '%', detail: `${hits} of ${results.length}` };
}
