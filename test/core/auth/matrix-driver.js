// Runs the built `tools call` command once for each case on stdin, and prints how each ended.
// A process for each of several thousand cases would take an hour.
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { Config } from '@oclif/core';
import ToolsCall from '../../../dist/commands/tools/call.js';

const config = await Config.load(fileURLToPath(new URL('../../..', import.meta.url)));
const print = process.stdout.write.bind(process.stdout);
const results = [];

for (const { tool, input } of await json(process.stdin)) {
  let printed = '';
  process.stdout.write = (text, done) => {
    printed += text;
    done?.();
    return true;
  };
  try {
    await new ToolsCall([tool, '--input', JSON.stringify(input), '--json'], config).run();
    results.push(JSON.parse(printed));
  } catch (error) {
    results.push({ error });
  }
  for (const signal of ['SIGINT', 'SIGTERM']) process.removeAllListeners(signal);
}
print(JSON.stringify(results));
process.exitCode = 0;
