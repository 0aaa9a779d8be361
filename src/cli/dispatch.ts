import { fileURLToPath } from 'node:url';
import { Config, run } from '@oclif/core';
import type { Project } from './overview.ts';

/** Hands a command line to oclif, and any failure to the one reporter. */
export async function dispatch(argv: string[], pjson: Project): Promise<void> {
  const root = fileURLToPath(new URL('..', import.meta.url));
  const config = await Config.load({ root, pjson, userPlugins: false });
  try {
    await run(argv, config);
  } catch (error) {
    const { reportFailure } = await import('./failure.ts');
    process.exitCode = await reportFailure(error, argv, config);
  }
}
