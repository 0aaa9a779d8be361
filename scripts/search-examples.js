// Gathers the example requests that `search_tools` learns from. They go in a file apart from the
// catalogue, which every command parses.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Each line of a file is `tool_name: a request | another`. A tool may have several lines. */
export function readSearchExamples(root) {
  const examples = new Map();
  const files = readdirSync(join(root, 'src/core'), { recursive: true })
    .filter((path) => path.endsWith('search-examples.txt'))
    .sort();
  for (const file of files) {
    const lines = readFileSync(join(root, 'src/core', file), 'utf8').split(/\r?\n/);
    for (const [index, line] of lines.entries()) {
      if (line.trim() === '') continue;
      const [, tool, requests] = /^(\w+): (.*\S)/.exec(line) ?? [];
      if (!tool) throw new Error(`${file}:${index + 1} is not "tool_name: a request | another".`);
      examples.set(tool, [...(examples.get(tool) ?? []), ...requests.split(' | ')]);
    }
  }
  return examples;
}
