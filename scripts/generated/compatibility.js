// The tables that end docs/compatibility.md, from what each tool says that it needs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NOTICE, page, table } from './markdown.js';
import { root, tools } from './product.js';

export const COMPATIBILITY_FILE = 'docs/compatibility.md';
const MARK = NOTICE.replace('Written', 'From here on, written').replace(
  'this file',
  'these tables',
);

const networkCells = ({ integration, classic }) => [
  integration ? `${integration} or later` : 'no',
  classic ? 'yes' : 'no',
];

/** A row for the commands of each topic that have the same cells. */
function rows(listed, cellsOf) {
  const groups = new Map();
  for (const { command, needs } of listed.toSorted((a, b) => (a.command < b.command ? -1 : 1))) {
    const words = command.split(' ');
    const verb = words.pop();
    const key = JSON.stringify([words, cellsOf(needs)]);
    if (!groups.has(key)) groups.set(key, { topic: words.join(' '), verbs: [], needs });
    groups.get(key).verbs.push(verb);
  }
  return [...groups.values()].map(({ topic, verbs, needs }) => [
    `\`${topic}\``,
    verbs.join(', '),
    ...cellsOf(needs),
  ]);
}

export function compatibilityPage() {
  const [introduction] = readFileSync(join(root, COMPATIBILITY_FILE), 'utf8').split(MARK);
  const of = (application) =>
    tools.filter(({ needs }) => needs && needs.application === application);
  return page(
    introduction.trim(),
    MARK,
    '## Network',
    table(
      ['Topic', 'Commands', 'Integration API', 'Classic API'],
      rows(of(undefined), networkCells),
    ),
    '## Protect',
    'All of these need a UniFi OS console that runs Protect, and an API key or the connector.',
    table(
      ['Topic', 'Commands'],
      rows(of('protect'), () => []),
    ),
    '## Access',
    'All of these need a local controller with an [Access token](access.md#connect).',
    table(
      ['Topic', 'Commands'],
      rows(of('access'), () => []),
    ),
  );
}
