// Runs a chunk that `precompile.js` wrote. On another release of Node, V8 ignores the cache.
const { readFileSync } = require('node:fs');
const { Script } = require('node:vm');

module.exports = (chunk, requireFromChunk) => {
  const filename = `${chunk.filename}.source`;
  const cachedData = readFileSync(`${chunk.filename}.cache`);
  const run = new Script(readFileSync(filename, 'utf8'), {
    filename,
    cachedData,
  }).runInThisContext();
  run(chunk, chunk.exports, requireFromChunk, (specifier) => import(specifier));
};
