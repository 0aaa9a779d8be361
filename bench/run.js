// Runs every `*.bench.js` in this folder, or those named: `npm run bench -- health start-up`.
// Each exports a function that returns its measures. A missed target ends with exit code 1.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { cleanUp } from './support/harness.js';

const wanted = process.argv.slice(2);
const names = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.bench.js'))
  .map((file) => file.replace('.bench.js', ''))
  .filter((name) => wanted.length === 0 || wanted.includes(name));
if (names.length === 0) throw new Error(`No benchmark is named ${wanted.join(' or ')}.`);

console.log(`Node ${process.version}, ${availableParallelism()} × ${cpus()[0].model}`);
for (const name of names) {
  console.log(`\n${name}`);
  try {
    const { default: run } = await import(`./${name}.bench.js`);
    for (const measure of await run()) report(measure);
  } catch (error) {
    console.log(`  FAILED ${error.stack}`);
    process.exitCode = 1;
  } finally {
    await cleanUp();
  }
}

/** A measure is `{name, value, unit, atMost | atLeast, detail}`; with no bound it only informs. */
function report({ name, value, unit = '', atMost, atLeast, detail }) {
  const bounded = atMost !== undefined || atLeast !== undefined;
  const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
  const target = atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`;
  const notes = [bounded && `target ${target}${unit}`, detail].filter(Boolean).join('; ');
  const verdict = bounded ? (met ? 'ok  ' : 'MISS') : '    ';
  console.log(
    `  ${verdict} ${name}: ${Number(value.toPrecision(3))}${unit}${notes && ` (${notes})`}`,
  );
  if (!met) process.exitCode = 1;
}
