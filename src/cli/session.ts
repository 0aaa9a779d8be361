import { Command, Flags, type Interfaces } from '@oclif/core';
import { createRuntime } from '../core/app/runtime.ts';
import type { Runtime, RuntimeOptions } from '../core/platform/runtime.ts';
import { TOKEN } from '../core/platform/settings/access.ts';
import { CACHE_DIR, CONFIG_DIR, DATA_DIR } from '../core/platform/settings/directories.ts';
import { SERVER } from '../core/platform/settings/remote.ts';
import { Settings } from '../core/platform/settings/settings.ts';
import type { Caller } from '../core/tool/caller.ts';
import { EXIT, interrupted } from '../core/util/errors.ts';
import { type Environment, usesServer } from './environment.ts';
import { localCaller } from './local-caller.ts';
import { createProgress, type Progress } from './render/progress.ts';
import { safeLines } from './render/safe.ts';
import { isInteractive } from './terminal.ts';
import { localTools, type Tools } from './tools.ts';

/** One run of one command. */
export interface Session {
  runtime: Environment;
  tools: Tools;
  /** Aborted by Ctrl-C or SIGTERM. */
  signal: AbortSignal;
  progress: Progress;
}

/** For the few commands that need this machine's store, such as a server. */
interface LocalSession extends Session {
  runtime: Runtime;
  caller: Caller;
}

export interface SessionOptions {
  demo?: boolean | undefined;
  local?: boolean | undefined;
  /** In a local session, keeps UNIFI_TOKEN even where UNIFI_SERVER is set. */
  keepsToken?: boolean;
  longLived?: boolean | undefined;
  /** Settings that flags override, by variable name. */
  overrides?: Record<string, string>;
  /** Replaces the plain "Warning:" line on stderr. */
  warn?: (message: string) => void;
}

export const demoFlag = Flags.boolean({
  description: 'Use the simulated fleet',
  helpGroup: 'GLOBAL',
});

export const localFlag = Flags.boolean({
  description: 'Run on this machine, ignoring any login',
  helpGroup: 'GLOBAL',
});

export abstract class SessionCommand extends Command {
  /** oclif leaves this unset, whatever its type says. */
  static override flags: Interfaces.FlagInput = {};

  protected runtimeOptions(overrides: Record<string, string> = {}) {
    const settings = Settings.fromProcess().with(overrides);
    const directories = {
      config: settings.get(CONFIG_DIR) ?? this.config.configDir,
      data: settings.get(DATA_DIR) ?? this.config.dataDir,
      cache: settings.get(CACHE_DIR) ?? this.config.cacheDir,
    };
    return { settings, directories, version: this.config.version };
  }

  protected inSession<T>(
    options: SessionOptions,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    return runSession(this.runtimeOptions(options.overrides), options, work);
  }

  /** Runs `work` on this machine, ignoring any login. */
  protected inLocalSession<T>(
    options: SessionOptions,
    work: (session: LocalSession) => Promise<T>,
  ): Promise<T> {
    return runLocally(prepare(this.runtimeOptions(options.overrides), options), options, work);
  }
}

type BaseOptions = Pick<RuntimeOptions, 'settings' | 'directories' | 'version'>;

/** Runs `work` through the server of a login, or else on this machine. It never falls back. */
export async function runSession<T>(
  base: BaseOptions,
  options: SessionOptions,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const prepared = prepare(base, options);
  const { runtime, progress } = prepared;
  if (options.demo || options.local || !usesServer(runtime)) {
    return runLocally(prepared, options, work);
  }
  const { toolsOfLogin } = await import('./remote/tools.ts');
  try {
    return await work({
      runtime,
      tools: toolsOfLogin(runtime),
      signal: interruptSignal(),
      progress,
    });
  } finally {
    progress.clear();
  }
}

function prepare(base: BaseOptions, { longLived, warn }: SessionOptions) {
  const progress = createProgress(process.stderr);
  const runtime: RuntimeOptions = {
    ...base,
    longLived,
    warn: (message) => {
      progress.clear();
      if (warn) warn(message);
      else process.stderr.write(`Warning: ${safeLines(message)}\n`);
    },
  };
  if (isInteractive() && !longLived) {
    runtime.askForCode = async (question, signal) => {
      progress.clear();
      return (await import('./prompts.ts')).askCode(question, signal);
    };
  }
  return { runtime, progress };
}

/** Opens the runtime for `work`, and closes it whatever happens. */
async function runLocally<T>(
  { runtime: base, progress }: { runtime: RuntimeOptions; progress: Progress },
  options: SessionOptions,
  work: (session: LocalSession) => Promise<T>,
): Promise<T> {
  // Beside UNIFI_SERVER the token is that server's, and means nothing to the store here.
  if (base.settings.isSet(SERVER) && !options.keepsToken) {
    base.settings = base.settings.with({ [TOKEN.name]: '' });
  }
  const signal = interruptSignal();
  const runtime = options.demo
    ? await (await import('./demo.ts')).demoRuntime(base)
    : createRuntime(base);
  const caller = localCaller(runtime);
  try {
    return await work({ runtime, caller, tools: localTools(runtime, caller), signal, progress });
  } finally {
    progress.clear();
    await runtime.close();
  }
}

/**
 * A signal can arrive twice: npm forwards one that the terminal also sent, and conf's clean-up
 * raises it again.
 */
const ECHO_MS = 1000;

/** The first signal asks the command to stop, and a later one ends it at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  let insisting = false;
  const stop = () => {
    if (insisting) process.exit(EXIT.interrupted);
    controller.abort(interrupted());
    // Wait one more event-loop tick, so that a duplicate signal queued in a busy process is still
    // ignored.
    setTimeout(() => setImmediate(() => (insisting = true)), ECHO_MS).unref();
  };
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, stop);
  return controller.signal;
}
