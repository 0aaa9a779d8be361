#!/usr/bin/env node
// Builds, then runs, so that an edit shows at once.
await import('../scripts/build.js');
await import('./run.js');
