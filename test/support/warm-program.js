// Runs command lines through the built program's `main`, one after another in this one process.
// warm-pool.ts sends each over IPC, and reads its output from the real stdout and stderr.
import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { main } from '../../dist/main.js';

const exit = process.exit.bind(process);
const emitters = [process, process.stdout, process.stderr];
/** A socket that the command has closed is still listed for a turn or two of the event loop. */
const TURNS_TO_CLOSE = 5;

/** Returns a function that removes every listener added since this call. */
function rememberListeners() {
  const listeners = () =>
    emitters.flatMap((emitter) =>
      emitter
        .eventNames()
        .flatMap((event) => emitter.rawListeners(event).map((added) => [emitter, event, added])),
    );
  const before = new Set(listeners().map(([, , listener]) => listener));
  return () => {
    for (const [emitter, event, listener] of listeners()) {
      if (!before.has(listener)) emitter.off(event, listener);
    }
  };
}

async function becomesIdle(idleResources) {
  for (let turn = 0; turn < TURNS_TO_CLOSE; turn++) {
    await nextTurn();
    if (process.getActiveResourcesInfo().length <= idleResources) return true;
  }
  return false;
}

process.on('message', async ({ argv, env, cwd, stdin, endMark }) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv.splice(2, Infinity, ...argv);
  process.exitCode = undefined;
  Object.defineProperty(process, 'stdin', {
    configurable: true,
    value: Readable.from(stdin.length > 0 ? [Buffer.from(stdin)] : [], { objectMode: false }),
  });
  const restoreListeners = rememberListeners();
  const idleResources = process.getActiveResourcesInfo().length;

  const code = await new Promise((resolve, reject) => {
    process.exit = (given) => resolve(given ?? process.exitCode ?? 0);
    main(argv).catch(reject);
  });
  // Work that the command left running must end with it, as it would for a user.
  if (!(await becomesIdle(idleResources))) exit(code);
  restoreListeners();
  for (const stream of [process.stdout, process.stderr]) stream.write(`${endMark}${code}\n`);
});
process.on('disconnect', () => exit());
