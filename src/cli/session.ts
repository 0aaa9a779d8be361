import { Command, Flags, type Interfaces } from '@oclif/core';
import { createRuntime } from '../core/app/runtime.ts';
import { Runtime, type RuntimeOptions } from '../core/platform/runtime.ts';
import { CACHE_DIR, CONFIG_DIR, DATA_DIR } from '../core/platform/settings/directories.ts';
import { Settings } from '../core/platform/settings/settings.ts';
import type { Caller } from '../core/tool/caller.ts';
import { EXIT, interrupted } from '../core/util/errors.ts';
import { localCaller } from './local-caller.ts';
import { createProgress, type Progress } from './render/progress.ts';
import { safeLines } from './render/safe.ts';
import { isInteractive } from './terminal.ts';

/** One run of one command. */
export interface Session {
  runtime: Runtime;
  caller: Caller;
  /** Aborted by Ctrl-C or SIGTERM. */
  signal: AbortSignal;
  progress: Progress;
}

export interface SessionOptions {
  demo?: boolean | undefined;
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

  /** Opens the runtime for `work`, and closes it whatever happens. */
  protected async inSession<T>(
    { demo, longLived, overrides, warn }: SessionOptions,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    const progress = createProgress(process.stderr);
    const options: RuntimeOptions = {
      ...this.runtimeOptions(overrides),
      longLived,
      warn: (message) => {
        progress.clear();
        if (warn) warn(message);
        else process.stderr.write(`Warning: ${safeLines(message)}\n`);
      },
    };
    if (isInteractive() && !longLived) {
      options.askForCode = async (question, signal) => {
        progress.clear();
        return (await import('./prompts.ts')).askCode(question, signal);
      };
    }
    const signal = interruptSignal();
    const runtime = demo
      ? await (await import('./demo.ts')).demoRuntime(options)
      : createRuntime(options);
    try {
      return await work({ runtime, caller: localCaller(runtime), signal, progress });
    } finally {
      progress.clear();
      await runtime.close();
    }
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
