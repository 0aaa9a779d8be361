// Runs the dashboard: refreshes the page in view, answers keys, and steps aside for a change.
import { once, setMaxListeners } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import type { Session } from '../../cli/session.ts';
import { screenOf } from '../../cli/terminal.ts';
import { EXIT, interrupted } from '../../core/util/errors.ts';
import { drawPage } from './draw-page.ts';
import { FullScreen, type KeyPress, type Size } from './full-screen.ts';
import { Navigation } from './navigation.ts';
import type { Action, Page, ReadTool } from './page.ts';
import type { PanelState } from './panel-state.ts';
import type { Warnings } from './warnings.ts';

const TICK_MS = 1000;
/** A read that never ends would stop its panel from refreshing. */
const LONGEST_READ_MS = 600_000;
const EXIT_KEYS: Record<string, number> = {
  CTRL_Q: EXIT.ok,
  CTRL_D: EXIT.ok,
  CTRL_C: EXIT.interrupted,
};

interface DashboardOptions {
  warnings: Warnings;
  home: Page;
  intervalSeconds: number;
  /** `demo` or `local`, if that flag was given. */
  placeFlag: string | undefined;
}

export class Dashboard {
  readonly #options: DashboardOptions;
  readonly #session: Session;
  readonly #navigation: Navigation;
  readonly #stop = new AbortController();
  /** The reads and the change in progress, which must end before the store closes. */
  readonly #tasks = new Set<Promise<void>>();
  readonly #screen = new FullScreen({
    draw: (size) => this.#draw(size),
    onKey: (key) => this.#onKey(key),
  });
  #isChanging = false;
  #exitCode: number = EXIT.interrupted;

  constructor(session: Session, options: DashboardOptions) {
    this.#options = options;
    this.#navigation = new Navigation(options.home);
    this.#session = { ...session, signal: AbortSignal.any([session.signal, this.#stop.signal]) };
    // Each read in progress listens to it.
    setMaxListeners(0, this.#session.signal);
  }

  /** Resolves to the exit code once it is quit, interrupted or hung up on. */
  async run(): Promise<number> {
    const { signal } = this.#session;
    signal.throwIfAborted();
    // Each refresh leaves a fleet's worth of garbage, and V8 would let the heap quadruple first.
    setFlagsFromString('--heap-growing-percent=30');
    const stopped = once(signal, 'abort');
    const hangUp = () => this.#quit(EXIT.interrupted);
    process.on('SIGHUP', hangUp);
    process.stdin.on('error', hangUp).on('end', hangUp);

    const ticker = setInterval(() => this.#update(), TICK_MS);
    try {
      this.#screen.show();
      this.#update();
      await stopped;
    } finally {
      clearInterval(ticker);
      this.#screen.hide();
    }
    await Promise.all(this.#tasks);
    return this.#exitCode;
  }

  get #isPaused(): boolean {
    return this.#isChanging || this.#session.signal.aborted;
  }

  #quit(exitCode: number): void {
    this.#exitCode = exitCode;
    this.#stop.abort(interrupted());
  }

  #draw(size: Size): string[] {
    const { page, trail } = this.#navigation;
    const { warnings, placeFlag } = this.#options;
    const { server } = this.#session.tools;
    const scene = { page, trail, server, notice: warnings.recent, placeFlag };
    return drawPage(scene, { ...size, colour: screenOf(process.stdout).colour });
  }

  #onKey(key: KeyPress): void {
    if (this.#isPaused) return;
    const exitCode = EXIT_KEYS[key.name];
    const action = this.#navigation.page.actions.find((one) => key.name === `CTRL_${one.key}`);
    if (exitCode !== undefined) this.#quit(exitCode);
    else if (action) this.#track(this.#change(action));
    else this.#navigation.press(key);
    this.#update();
  }

  /** Redraws, and starts the reads that are due. */
  #update(): void {
    if (this.#isPaused) return;
    this.#screen.redraw();
    for (const state of this.#navigation.page.panels.filter((one) => this.#isDue(one))) {
      this.#track(state.refresh(readerOf(this.#session)).then(() => this.#screen.redraw()));
    }
  }

  #isDue({ panel, triedAt, busySince }: PanelState): boolean {
    if (busySince !== undefined) return false;
    const intervalMs =
      Math.max(this.#options.intervalSeconds, panel.minIntervalSeconds ?? 0) * 1000;
    return Date.now() - triedAt >= intervalMs;
  }

  async #change(action: Action): Promise<void> {
    const { placeFlag, warnings } = this.#options;
    this.#isChanging = true;
    const { runAction } = await import('./run-action.ts');
    this.#screen.hide();
    const flags = placeFlag ? { [placeFlag]: true } : {};
    await warnings.printedDuring(() => runAction(action, this.#session, flags));
    this.#isChanging = false;
    if (this.#isPaused) return;
    this.#navigation.expire();
    this.#screen.show();
    this.#update();
  }

  #track(task: Promise<void>): void {
    this.#tasks.add(task);
    void task.finally(() => this.#tasks.delete(task));
  }
}

function readerOf({ tools, signal }: Session): ReadTool {
  return async (tool, input = {}) => {
    // On Node 20, `AbortSignal.any` leaks a little into a long-lived signal at every call.
    const read = new AbortController();
    const abort = () => read.abort(interrupted());
    const timer = setTimeout(abort, LONGEST_READ_MS);
    signal.addEventListener('abort', abort);
    try {
      const { result } = await tools.call({ tool, arguments: input, signal: read.signal });
      // An interrupted sweep returns what it has, which must not replace whole data.
      read.signal.throwIfAborted();
      return result as never;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
    }
  };
}
