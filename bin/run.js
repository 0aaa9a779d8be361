#!/usr/bin/env node
// CommonJS, like the bundle, so that Node need not start its loader of ES modules.
require('../dist/main.js').main(process.argv.slice(2));
