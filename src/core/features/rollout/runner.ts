// Runs a rollout's waves: change, soak, check health. It goes on until it ends or must stop.
import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { pause } from '../../platform/heartbeat.ts';
import { SWEEP_CONCURRENCY } from '../../platform/settings/fleet.ts';
import type { Progress } from '../../tool/caller.ts';
import { listed } from '../../util/choose.ts';
import { counted } from '../../util/counted.ts';
import { formatLength } from '../../util/durations.ts';
import { backUpSites } from './backup.ts';
import { Unauthorised } from './caller.ts';
import { describeHalt } from './failures.ts';
import { examine, findRegressions } from './health.ts';
import { failedSteps, failuresAt, type RolloutStep, type SiteWork, wasTouched } from './model.ts';
import { updateRollout } from './records.ts';
import { revertSite } from './revert.ts';
import { type StepParts, Steps } from './steps.ts';
import { describeWindow, windowOf } from './window.ts';

const TICK_MS = 1000;

interface RunnerParts extends Omit<StepParts, 'mayStart'> {
  sites: SiteWork[];
  /** Told of an error that ends the run. It must abort `signal`. */
  fail: (error: unknown) => void;
}

const isPending = ({ state }: RolloutStep) => state === 'pending';
const isReverting = ({ steps }: SiteWork) => steps.some(({ state }) => state === 'reverting');

/** A site stops at its first failure, since its later steps depend on the earlier ones. */
const hasWork = (site: SiteWork) => site.steps.some(isPending) && failuresAt(site) === 0;

export class RolloutRunner {
  readonly #parts: RunnerParts;
  readonly #sites: SiteWork[];
  readonly #steps: Steps;
  readonly #isOpen: (site: SiteWork) => boolean;
  /** The sites that have a failure, or have had one in this run. */
  readonly #troubled: Set<SiteWork>;
  #refusal: string | undefined;
  #wave = 1;
  #activity: (() => string) | undefined;

  constructor(parts: RunnerParts) {
    setMaxListeners(0, parts.signal);
    this.#parts = parts;
    this.#sites = parts.sites.filter(({ wave }) => wave !== null);
    this.#troubled = new Set(this.#sites.filter(failuresAt));
    this.#isOpen = windowOf(parts.rollout.terms);
    this.#steps = new Steps({
      ...parts,
      mayStart: (site) => !this.#stopping && failuresAt(site) === 0 && this.#isOpen(site),
    });
  }

  /** Resolves, once nothing is under way, to why it halted, or undefined if it did not. */
  async run(): Promise<string | undefined> {
    await this.#guard(async () => {
      await this.#recoverInFlight();
      for (let wave = 1; wave <= this.#waves && !this.#stopping; wave++) await this.#runWave(wave);
    });
    const { signal, rollout } = this.#parts;
    signal.throwIfAborted();
    if (this.#refusal !== undefined || !this.#overLimit) return this.#refusal;
    return describeHalt([...this.#troubled], rollout.terms.max_failures);
  }

  get progress(): Required<Progress> {
    const planned = this.#sites
      .flatMap(({ steps }) => steps)
      .filter(({ change }) => change.summary);
    const underway = planned.filter(({ state }) => state === 'underway');
    const done = planned.length - underway.length - planned.filter(isPending).length;
    const names = [...new Set(underway.map(({ change }) => change.name))];
    const doing =
      names.length > 0 ? `${underway.length} under way (${listed(names, 3)})` : 'reading the sites';
    const message = `Wave ${this.#wave} of ${this.#waves}: ${this.#activity?.() ?? doing}`;
    return { done, total: planned.length, message };
  }

  get #waves(): number {
    return this.#sites.at(-1)?.wave ?? 0;
  }

  get #overLimit(): boolean {
    const failures = [...this.#troubled].reduce((sum, site) => sum + failuresAt(site), 0);
    return failures > this.#parts.rollout.terms.max_failures;
  }

  /** Nothing more may start. What is under way is still followed, unless the signal has come. */
  get #stopping(): boolean {
    const { signal, rolloutStore } = this.#parts;
    return (
      signal.aborted || rolloutStore.aborting || this.#refusal !== undefined || this.#overLimit
    );
  }

  /** Reads whatever an earlier run left in doubt, before anything is sent. */
  async #recoverInFlight(): Promise<void> {
    this.#wave = Math.min(this.#parts.rollout.waves_passed + 1, this.#waves);
    await this.#eachSite(this.#sites, async (site) => {
      const underway = site.steps.filter(({ state }) => state === 'underway');
      await Promise.all(
        underway.map((step) => this.#at(site, () => this.#steps.settle(site, step))),
      );
    });
    await this.#revert(this.#sites.filter((site) => isReverting(site) || failedSteps(site)[0]));
    const degraded = this.#sites.filter(({ regression }) => regression !== null);
    await this.#checkHealth(degraded, degraded);
  }

  async #runWave(wave: number): Promise<void> {
    const { rollout, rolloutStore } = this.#parts;
    const sites = this.#sites.filter((site) => site.wave === wave);
    if (wave <= rollout.waves_passed && !sites.some(hasWork)) return;
    this.#wave = wave;
    for (let due; (due = await this.#awaitWindow(sites)).length > 0;) await this.#runSites(due);
    await this.#soak(sites);
    // Earlier waves too, since a fault that is slow to show appears first at the canary.
    if (!this.#stopping) await this.#checkHealth(this.#sites.filter(wasTouched), sites);
    if (this.#stopping || wave <= rollout.waves_passed) return;
    await rolloutStore.write((writer) => updateRollout(writer, rollout.id, { waves_passed: wave }));
  }

  /** The sites with work whose window is open. None once all are done, or the rollout stops. */
  async #awaitWindow(sites: SiteWork[]): Promise<SiteWork[]> {
    const { rollout, signal } = this.#parts;
    const waiting = sites.filter(hasWork);
    await this.#doing(
      () => `waiting for ${describeWindow(rollout.terms)}`,
      async () => {
        while (!this.#stopping && waiting[0] && !waiting.some(this.#isOpen))
          await pause(TICK_MS, signal);
      },
    );
    if (this.#stopping || waiting.length === 0) return [];
    const open = waiting.filter(this.#isOpen);
    return open.length > 0 ? open : this.#awaitWindow(sites);
  }

  async #runSites(sites: SiteWork[]): Promise<void> {
    const untouched = sites.filter((site) => !wasTouched(site));
    await this.#takeBaselines(untouched);
    await this.#backUp(untouched.filter(hasWork));
    await this.#eachSite(sites.filter(hasWork), (site) => this.#runSite(site));
    await this.#revert(sites.filter((site) => failedSteps(site).length > 0));
  }

  async #runSite(site: SiteWork): Promise<void> {
    const limit = pLimit(this.#parts.rollout.terms.at_once);
    const pending = site.steps.filter(isPending);
    for (const stage of new Set(pending.map((step) => step.stage))) {
      const steps = pending.filter((step) => step.stage === stage);
      await limit.map(steps, (step) => this.#at(site, () => this.#steps.perform(site, step)));
      if (steps.some(isPending)) return;
    }
  }

  /** A site whose health is unknown beforehand could not be judged afterwards, so it fails. */
  async #takeBaselines(sites: SiteWork[]): Promise<void> {
    const { caller, rolloutStore } = this.#parts;
    for (const [site, { finding, answered }] of await examine(await caller.context(), sites)) {
      if (answered) site.baseline = finding;
      else await this.#failBeforeStart(site, finding.detail ?? '');
    }
    await rolloutStore.saveHealth(sites);
  }

  async #backUp(sites: SiteWork[]): Promise<void> {
    const folder = this.#parts.rollout.terms.backup;
    if (folder === undefined || sites.length === 0 || this.#stopping) return;
    const failures = await this.#doing(
      () => `backing up ${counted(sites.length, 'site')}`,
      () => backUpSites(this.#parts, sites, folder),
    );
    for (const [site, reason] of failures) await this.#failBeforeStart(site, reason);
  }

  async #failBeforeStart(site: SiteWork, reason: string): Promise<void> {
    const first = site.steps.find(isPending);
    if (first) await this.#at(site, () => this.#steps.end(first, 'failed', reason));
  }

  /** Counted from the wave's last change, so time spent interrupted is not spent again. */
  async #soak(sites: SiteWork[]): Promise<void> {
    const { rollout, signal } = this.#parts;
    const sent = sites.flatMap(({ steps }) => steps).filter(({ sent_at }) => sent_at !== null);
    const latest = sent.reduce((time, { ended_at }) => Math.max(time, ended_at ?? 0), 0);
    const left = () => latest + rollout.terms.soak_seconds * 1000 - Date.now();
    const describe = () =>
      `soaking for ${formatLength(Math.ceil(Math.max(0, left()) / 1000))} more`;
    await this.#doing(describe, async () => {
      while (left() > 0 && !this.#stopping) await pause(Math.min(left(), TICK_MS), signal);
    });
  }

  /** Clients are counted only at `recent` sites, since over hours they come and go by themselves. */
  async #checkHealth(sites: SiteWork[], recent: SiteWork[]): Promise<void> {
    const { rolloutStore } = this.#parts;
    const verdicts = await this.#doing(
      () => `checking the health of ${counted(sites.length, 'site')}`,
      () => findRegressions(this.#parts, sites, new Set(recent)),
    );
    const changed = [...verdicts].filter(
      ([site, found]) => (found?.detail ?? null) !== site.regression,
    );
    for (const [site, found] of changed) {
      site.regression = found?.detail ?? null;
      this.#troubled.add(site);
    }
    if (changed.length > 0) await rolloutStore.saveHealth(changed.map(([site]) => site));
    await this.#revert(changed.flatMap(([site, found]) => (found?.reverts ? site : [])));
  }

  async #revert(sites: SiteWork[]): Promise<void> {
    if (this.#parts.rollout.terms.on_failure !== 'revert' || this.#parts.signal.aborted) return;
    await this.#doing(
      () => `putting back ${counted(sites.length, 'site')}`,
      () => this.#eachSite(sites, (site) => this.#at(site, () => revertSite(this.#parts, site))),
    );
  }

  async #doing<T>(describe: () => string, work: () => Promise<T>): Promise<T> {
    this.#activity = describe;
    try {
      return await work();
    } finally {
      this.#activity = undefined;
    }
  }

  async #eachSite(sites: SiteWork[], work: (site: SiteWork) => Promise<void>): Promise<void> {
    await pLimit(this.#parts.runtime.settings.get(SWEEP_CONCURRENCY)).map(sites, work);
  }

  async #at(site: SiteWork, work: () => Promise<void>): Promise<void> {
    await this.#guard(work);
    if (failuresAt(site) > 0) this.#troubled.add(site);
  }

  /** Never rejects, so that whoever waits for many steps waits for them all. */
  async #guard(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (error instanceof Unauthorised) this.#refusal ??= error.message;
      else this.#parts.fail(error);
    }
  }
}
