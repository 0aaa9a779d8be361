import { type Command, Config, run } from '@oclif/core';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { noteFleetFlag } from './fleet-flag.ts';
import type { Project } from './overview.ts';
import { respell } from './respell.ts';
import { isInteractive } from './terminal.ts';

const COMMAND_WORD = /^[a-z][a-z\d-]*$/;
const NOT_FOUND_PLUGIN = '@oclif/plugin-not-found';

// On import, oclif adds a listener that rethrows stdout's errors, which would crash a command in
// mid-change. `watchOutput` has added the first listener, and that one reports them.
for (const listener of process.stdout.listeners('error').slice(1)) {
  process.stdout.off('error', listener as () => void);
}

/** Runs a command line, and hands any failure to the one reporter. */
export async function dispatch(argv: string[], project: Project): Promise<void> {
  const own = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  noteFleetFlag(own);
  const wantsHelp = own.some((word) => word === '--help' || word === '-h');
  const found = wantsHelp ? undefined : locate(argv);
  const config = await (found ? configWithoutIndex(project) : fullConfig(project));
  let command: Command.Class | undefined;
  try {
    if (found) {
      command = createRequire(import.meta.url)(fileURLToPath(found.url)) as Command.Class;
      command.id = found.id;
      await command.run(respell(found.rest, command.flags), config);
    } else if (wantsHelp) {
      await (await import('./help.ts')).showHelp(argv, config);
    } else {
      // The not-found plugin offers to run the command with the nearest spelling, and Enter accepts
      // it.
      const { isHarmlessTypo } = await import('./not-found.ts');
      const offers = isInteractive() && isHarmlessTypo(argv, config);
      await run(argv, offers ? await fullConfig(project, { offers }) : config);
      if (argv[0] === 'autocomplete' && argv[1] !== 'script') {
        await (await import('./bash-completion.ts')).writeBashCompletion(config);
      }
    }
  } catch (error) {
    const { reportFailure } = await import('./failure.ts');
    process.exitCode = await reportFailure(error, { argv, config, command });
  }
}

/** The module of the longest command that the line begins with. */
function locate(argv: string[]) {
  const firstOther = argv.findIndex((word) => !COMMAND_WORD.test(word));
  for (let length = firstOther < 0 ? argv.length : firstOther; length > 0; length--) {
    const url = new URL(`commands/${argv.slice(0, length).join('/')}.js`, import.meta.url);
    if (existsSync(url))
      return { url, id: argv.slice(0, length).join(':'), rest: argv.slice(length) };
  }
  return undefined;
}

/** For help, completion and "did you mean", which need every command. */
function fullConfig(project: Project, { offers = false } = {}): Promise<Config> {
  const root = fileURLToPath(new URL('..', import.meta.url));
  const plugins = project.oclif.plugins?.filter((plugin) => offers || plugin !== NOT_FOUND_PLUGIN);
  const pjson = { ...project, oclif: { ...project.oclif, plugins } };
  return Config.load({ root, pjson, userPlugins: false });
}

/** Rooted where there is no manifest, so that start-up does not grow with the number of commands. */
function configWithoutIndex(project: Project): Promise<Config> {
  const root = fileURLToPath(new URL('.', import.meta.url));
  const { commands, plugins, topics, ...oclif } = project.oclif;
  return Config.load({ root, pjson: { ...project, oclif }, userPlugins: false });
}
