import { format, resolveConfig } from 'prettier';
import { checkReference } from './checks.js';
import { commandReference } from './commands.js';
import { COMPATIBILITY_FILE, compatibilityPage } from './compatibility.js';
import { envExample, settingsReference } from './settings.js';
import { SURFACE_FILE, surfaceText } from './surface.js';

const formatted = (write) => async () =>
  format(await write(), { ...(await resolveConfig(import.meta.url)), parser: 'markdown' });

/** By path, the function that gives each file's text. They read the build, so build first. */
export const generatedFiles = {
  'docs/checks.md': formatted(checkReference),
  'docs/commands.md': formatted(commandReference),
  'docs/settings.md': formatted(settingsReference),
  [COMPATIBILITY_FILE]: formatted(compatibilityPage),
  '.env.example': envExample,
  [SURFACE_FILE]: surfaceText,
};
