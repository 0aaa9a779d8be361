// Unused files, exports and dependencies. knip finds the tests and package.json's scripts itself.
export default {
  project: ['{bench,bin,scripts,src,test}/**/*.{ts,js,cjs}'],
  entry: [
    // The build's entry points. It finds commands, tools and resources by their file names.
    'src/cli/main.ts',
    'src/cli/thread/worker.ts',
    'src/core/app/describe.ts',
    'src/simulator/index.ts',
    'src/commands/**/*.commands.ts',
    'src/core/**/*.{tools,resource}.ts',
    // The reference pages list every setting that these export.
    'src/core/platform/settings/*.ts',
    // Run by hand, or started by their path.
    'bin/*.js',
    'scripts/*.{js,cjs}',
    'bench/*.bench.js',
    'bench/support/{audited-writes.js,bare-*.js,*.cjs}',
    'test/**/*.js',
  ],
  // Tests start these from node_modules/.bin.
  ignoreDependencies: [
    '@modelcontextprotocol/conformance',
    '@modelcontextprotocol/server-everything',
    '@modelcontextprotocol/server-filesystem',
  ],
  ignoreBinaries: ['script', 'wrk'],
  // knip does not follow createRequire to "#catalogue".
  exclude: ['subpaths'],
};
