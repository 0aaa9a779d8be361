#!/usr/bin/env node
// Builds, then runs, so that an edit shows at once.
import('../scripts/build.js').then(() => require('./run.js'));
