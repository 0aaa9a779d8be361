// Bundles the source with esbuild, split so that a command loads its own topic and its own tool.
import { mkdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { build } from 'esbuild';
import { writePrecompiled } from './precompile.js';

/** These, and all that they import, are loaded by nearly every command. */
const COMMON = [
  'src/cli/command.ts',
  'src/cli/dispatch.ts',
  'src/core/platform/store/open.ts',
  'src/core/platform/store/sqlite.ts',
];
/** The top-level help and MCP's handshake need none of that, and the simulator shares no code with it. */
const APART = /^src\/(simulator\/|(cli\/(main|overview|stdio)|mcp\/handshake)\.ts)/;

export async function bundle(root, outdir, entryPoints) {
  const options = {
    absWorkingDir: root,
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    logLevel: 'warning',
    alias: {
      // Its default build is UMD, whose `require` calls esbuild cannot follow.
      'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
      '@modelcontextprotocol/server/_shims': './scripts/mcp-server-shims.js',
      undici: './scripts/undici-shim.js',
    },
  };
  const { outputFiles } = await build({
    ...options,
    entryPoints,
    write: false,
    minifySyntax: true,
    minifyWhitespace: true,
    // These hold native code or read their own files, or are only ever loaded by oclif in development.
    external: ['libsql', 'pg', 'bullmq', 'ioredis', 'typescript', 'terminal-kit'],
    plugins: [oneCommonChunk(root, await commonFiles(options))],
  });
  await mkdir(outdir);
  await writePrecompiled(outdir, outputFiles, Object.keys(entryPoints));
}

async function commonFiles(options) {
  const { metafile } = await build({
    ...options,
    entryPoints: COMMON,
    packages: 'external',
    metafile: true,
    write: false,
  });
  const files = new Set(COMMON);
  for (const file of files) {
    for (const { path, kind, external } of metafile.inputs[file].imports) {
      if (kind === 'import-statement' && !external) files.add(path);
    }
  }
  return files;
}

/**
 * esbuild makes a chunk for each set of importers, which would split the common code into some
 * seventy files, and Node's load time grows with each file. Having all other code import all of it
 * keeps it in one chunk.
 */
function oneCommonChunk(root, common) {
  const imports = COMMON.map((file) => `import ${JSON.stringify(join(root, file))};`).join('');
  const load = async ({ path }) => {
    const file = relative(root, path).replaceAll('\\', '/');
    if (APART.test(file) || (common.has(file) && !COMMON.includes(file))) return undefined;
    return { loader: 'ts', contents: (await readFile(path, 'utf8')) + imports };
  };
  return {
    name: 'one-common-chunk',
    setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, load),
  };
}
