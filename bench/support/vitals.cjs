// Preloaded, with --expose-gc, into a long-lived program. It answers each message from its parent
// with what the program still holds after a full collection. Linux and macOS: it reads /dev/fd.
const { readdirSync } = require('node:fs');
const { setImmediate } = require('node:timers/promises');

const MB = 2 ** 20;

process.on('message', async () => {
  // The second pass frees what the first one's finalizers let go.
  globalThis.gc();
  await setImmediate();
  globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  const files = readdirSync('/dev/fd').length;
  process.send({ heap: (heapUsed + external) / MB, resident: rss / MB, files });
});
process.channel.unref();
