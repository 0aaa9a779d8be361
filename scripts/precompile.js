// Compiling the bundle would take two fifths of a command's start-up. So its large chunks are
// compiled here, to V8's code cache, which Node 20 can use only for CommonJS.
import { copyFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { transform } from 'esbuild';

/** Below this, reading a cache takes as long as compiling. */
const LARGE_BYTES = 50_000;
const LOADER = 'run-precompiled.cjs';

/** Writes esbuild's chunks, which it can split only as ES modules, as CommonJS. */
export async function writePrecompiled(outdir, chunks, entryNames) {
  const manifest = { type: 'commonjs', imports: { '#catalogue': './catalogue.json' } };
  writeFileSync(join(outdir, 'package.json'), JSON.stringify(manifest));
  copyFileSync(new URL(LOADER, import.meta.url), join(outdir, LOADER));
  await Promise.all(
    chunks.map(async ({ path, text }) => {
      const code = await asCommonJs(text);
      // An ES module that imports an entry point finds the exports by reading its text.
      const isEntry = entryNames.includes(basename(path, '.js'));
      if (isEntry || code.length < LARGE_BYTES) writeFileSync(path, code);
      else writeWithCodeCache(path, code);
    }),
  );
}

async function asCommonJs(text) {
  const ownChunk = /\bimport\(("\.\/[^"]+")\)/g;
  const url = text.includes('import.meta')
    ? "const importMetaUrl = require('node:url').pathToFileURL(module.filename).href;"
    : '';
  const { code } = await transform(withChunksBound(text), {
    format: 'cjs',
    platform: 'node',
    minifyWhitespace: true,
    define: { 'import.meta.url': 'importMetaUrl' },
    banner: `'use strict';${url}`,
  });
  return code.replace(ownChunk, 'Promise.resolve().then(() => require($1))');
}

/**
 * esbuild would read an import through two getters at each use, which V8 cannot inline. Chunks have no
 * cycles, and nothing reassigns an export, so each import is read once.
 */
function withChunksBound(text) {
  return text.replace(
    /\bimport(?:(\{[^{}]*\})from)?("\.\/chunk-\w+\.js");/g,
    (_, names = '{}', chunk) => `const${names.replaceAll(' as ', ':')}=require(${chunk});`,
  );
}

function writeWithCodeCache(path, code) {
  // A script from a cache cannot use `import()`, so the loader lends it one.
  const body = code.replace(/(?<=await )import\(|(?<![\w.])import\((?=")/g, 'importModule(');
  const source = `(function (module, exports, require, importModule) {${body}\n})`;
  // V8 would leave each function until its first call. The flag must be back for the cache to match.
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  setFlagsFromString('--lazy');
  writeFileSync(`${path}.source`, source);
  writeFileSync(`${path}.cache`, script.createCachedData());
  writeFileSync(path, `require('./${LOADER}')(module, require);\n`);
}
