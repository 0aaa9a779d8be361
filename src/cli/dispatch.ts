import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Command, Config, run } from '@oclif/core';
import type { Project } from './overview.ts';

const COMMAND_WORD = /^[a-z][a-z\d-]*$/;

/** Runs a command line, and hands any failure to the one reporter. */
export async function dispatch(argv: string[], project: Project): Promise<void> {
  const found = argv.some((word) => word === '--help' || word === '-h') ? undefined : locate(argv);
  const config = await (found ? configWithoutIndex(project) : fullConfig(project));
  try {
    if (found) {
      const module = (await import(found.url.href)) as { default: Command.Class };
      await module.default.run(found.rest, config);
    } else {
      await run(argv, config);
    }
  } catch (error) {
    const { reportFailure } = await import('./failure.ts');
    process.exitCode = await reportFailure(error, argv, config);
  }
}

/** The module of the longest command that the line begins with. */
function locate(argv: string[]) {
  const firstOther = argv.findIndex((word) => !COMMAND_WORD.test(word));
  for (let length = firstOther < 0 ? argv.length : firstOther; length > 0; length--) {
    const url = new URL(`commands/${argv.slice(0, length).join('/')}.js`, import.meta.url);
    if (existsSync(url)) return { url, rest: argv.slice(length) };
  }
  return undefined;
}

/** For help, completion and "did you mean", which need every command. */
function fullConfig(project: Project): Promise<Config> {
  const root = fileURLToPath(new URL('..', import.meta.url));
  // That plugin offers to run the nearest command. With nobody to ask, it would only repeat our error.
  const plugins = project.oclif.plugins?.filter(
    (plugin) => process.stdin.isTTY || plugin !== '@oclif/plugin-not-found',
  );
  const pjson = { ...project, oclif: { ...project.oclif, plugins } };
  return Config.load({ root, pjson, userPlugins: false });
}

/** Rooted where there is no manifest, so that start-up does not grow with the number of commands. */
function configWithoutIndex(project: Project): Promise<Config> {
  const root = fileURLToPath(new URL('.', import.meta.url));
  const { commands, plugins, topics, ...oclif } = project.oclif;
  return Config.load({ root, pjson: { ...project, oclif }, userPlugins: false });
}
