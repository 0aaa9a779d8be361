// The course of a rollout: wave after wave of change, soak and check, until it ends or must stop.
import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { pause } from '../../platform/heartbeat.ts';
import { SWEEP_CONCURRENCY } from '../../platform/settings/fleet.ts';
import { WAIT_INTERVAL } from '../../platform/settings/wait.ts';
import type { Progress } from '../../tool/caller.ts';
import { listed } from '../../util/choose.ts';
import { counted } from '../../util/counted.ts';
import { formatLength } from '../../util/durations.ts';
import { timerMs } from '../../util/values.ts';
import { Unauthorised } from './caller.ts';
import { examine, regressionOf } from './health.ts';
import {
  failedSteps,
  failuresAt,
  type Rollout,
  type RolloutStep,
  type SiteWork,
  storable,
  titleOfSite,
  wasTouched,
} from './model.ts';
import { updateRollout } from './records.ts';
import { type StepParts, Steps } from './steps.ts';
import { windowTest } from './window.ts';

/** One bad look may be a lost packet, or a device that is slow to call home after a restart. */
const LOOKS_AT_HEALTH = 3;
const TICK_MS = 1000;

export interface RunnerParts extends Omit<StepParts, 'terms' | 'awaitTurn' | 'mayStart'> {
  rollout: Rollout;
  sites: SiteWork[];
  /** Told of an error that ends the run. It must abort `signal`. */
  fail: (error: unknown) => void;
}

const isPending = ({ state }: RolloutStep) => state === 'pending';

/** A site stops at its first failure, since what comes next is nearer its core. */
const hasWork = (site: SiteWork) => site.steps.some(isPending) && failuresAt(site) === 0;

export class RolloutRunner {
  readonly #parts: RunnerParts;
  readonly #sites: SiteWork[];
  readonly #steps: Steps;
  readonly #isOpen: (at: number) => boolean;
  /** Those with a failure now, or at some time in this run. */
  readonly #troubled: Set<SiteWork>;
  #refusal: string | undefined;
  #wave = 1;
  #activity: (() => string) | undefined;

  constructor(parts: RunnerParts) {
    const { terms } = parts.rollout;
    setMaxListeners(0, parts.signal);
    this.#parts = parts;
    this.#sites = parts.sites.filter(({ wave }) => wave !== null);
    this.#troubled = new Set(this.#sites.filter(failuresAt));
    this.#isOpen = terms.window ? windowTest(terms.window, terms.timezone ?? 'UTC') : () => true;
    this.#steps = new Steps({
      ...parts,
      terms,
      awaitTurn: async (site) => (await this.#awaitWindow()) && failuresAt(site) === 0,
      mayStart: (site) => !this.#stopping && failuresAt(site) === 0 && this.#isOpen(Date.now()),
    });
  }

  /** Resolves, once nothing is under way, to why it halted, or undefined if it did not. */
  async run(): Promise<string | undefined> {
    await this.#guard(async () => {
      await this.#recoverInFlight();
      for (let wave = 1; wave <= this.#waves && !this.#stopping; wave++) await this.#runWave(wave);
    });
    this.#parts.signal.throwIfAborted();
    return this.#refusal ?? (this.#overLimit ? this.#describeFailures() : undefined);
  }

  get progress(): Required<Progress> {
    const planned = this.#sites
      .flatMap(({ steps }) => steps)
      .filter(({ change }) => change.summary);
    const underway = planned.filter(({ state }) => state === 'underway');
    const done = planned.length - underway.length - planned.filter(isPending).length;
    const names = [...new Set(underway.map(({ change }) => change.name))];
    const doing = () => {
      if (names.length > 0) return `${underway.length} under way (${listed(names, 3)})`;
      if (this.#isOpen(Date.now())) return 'reading the sites';
      const { window, timezone } = this.#parts.rollout.terms;
      return `waiting for ${window ?? ''} (${timezone ?? ''})`;
    };
    const message = `Wave ${this.#wave} of ${this.#waves}: ${(this.#activity ?? doing)()}`;
    return { done, total: planned.length, message };
  }

  get #waves(): number {
    return this.#sites.at(-1)?.wave ?? 0;
  }

  get #failures(): number {
    return [...this.#troubled].reduce((sum, site) => sum + failuresAt(site), 0);
  }

  get #overLimit(): boolean {
    return this.#failures > this.#parts.rollout.terms.max_failures;
  }

  /** Nothing more may start. What is under way is still followed, unless the signal has come. */
  get #stopping(): boolean {
    const { signal, rolloutStore: ledger } = this.#parts;
    return signal.aborted || ledger.aborting || this.#refusal !== undefined || this.#overLimit;
  }

  /** Whatever an earlier run left in doubt is read, before anything at all is sent. */
  async #recoverInFlight(): Promise<void> {
    this.#wave = Math.min(this.#parts.rollout.waves_passed + 1, this.#waves);
    await this.#eachSite(this.#sites, async (site) => {
      const underway = site.steps.filter(({ state }) => state === 'underway');
      await Promise.all(
        underway.map((step) => this.#at(site, () => this.#steps.settle(site, step))),
      );
    });
    await this.#checkHealth(this.#sites.filter(({ regression }) => regression !== null));
  }

  async #runWave(wave: number): Promise<void> {
    const { rollout, rolloutStore: ledger } = this.#parts;
    const sites = this.#sites.filter((site) => site.wave === wave);
    if (wave <= rollout.waves_passed && !sites.some(hasWork)) return;
    this.#wave = wave;
    if (sites.some(hasWork) && (await this.#awaitWindow())) {
      await this.#takeBaselines(sites.filter((site) => hasWork(site) && !wasTouched(site)));
      await this.#eachSite(sites.filter(hasWork), (site) => this.#runSite(site));
    }
    await this.#soak(sites);
    // Earlier waves too, since a fault that is slow to show is the likelier for the canary's lead.
    if (!this.#stopping) await this.#checkHealth(this.#sites.filter(wasTouched));
    if (this.#stopping || wave <= rollout.waves_passed) return;
    await ledger.write((writer) => updateRollout(writer, ledger.id, { waves_passed: wave }));
  }

  async #runSite(site: SiteWork): Promise<void> {
    const limit = pLimit(this.#parts.rollout.terms.at_once);
    const pending = site.steps.filter(isPending);
    for (const stage of new Set(pending.map((step) => step.stage))) {
      await limit.map(
        pending.filter((step) => step.stage === stage),
        (step) => this.#at(site, () => this.#steps.perform(site, step)),
      );
    }
  }

  /** A site whose health is unknown beforehand could not be judged afterwards, so it fails. */
  async #takeBaselines(sites: SiteWork[]): Promise<void> {
    const { caller: agent, job, rolloutStore: ledger } = this.#parts;
    for (const [site, { finding, answered }] of await examine(
      await agent.context(job.tool),
      sites,
    )) {
      const first = site.steps.find(isPending);
      if (answered) site.baseline = finding;
      else if (first) {
        await this.#at(site, () => this.#steps.end(first, 'failed', finding.detail ?? ''));
      }
    }
    await ledger.saveHealth(sites);
  }

  /** Counted from the wave's last change, so time spent interrupted is not spent again. */
  async #soak(sites: SiteWork[]): Promise<void> {
    const { rollout, signal } = this.#parts;
    const sent = sites.flatMap(({ steps }) => steps).filter(({ sent_at }) => sent_at !== null);
    const latest = sent.reduce((time, { ended_at }) => Math.max(time, ended_at ?? 0), 0);
    const left = () => latest + rollout.terms.soak_seconds * 1000 - Date.now();
    this.#activity = () =>
      `soaking for ${formatLength(Math.ceil(Math.max(0, left()) / 1000))} more`;
    while (left() > 0 && !this.#stopping) await pause(Math.min(left(), TICK_MS), signal);
    this.#activity = undefined;
  }

  async #checkHealth(sites: SiteWork[]): Promise<void> {
    const { caller: agent, job, rolloutStore: ledger, runtime, signal } = this.#parts;
    this.#activity = () => `checking the health of ${counted(sites.length, 'site')}`;
    const verdicts = new Map<SiteWork, string | null>();
    let doubtful = sites;
    for (let look = 0; look < LOOKS_AT_HEALTH && doubtful.length > 0; look++) {
      if (look > 0) await pause(timerMs(runtime.settings.get(WAIT_INTERVAL)), signal);
      for (const [site, checkup] of await examine(await agent.context(job.tool), doubtful)) {
        const regression = site.baseline && regressionOf(site.baseline, checkup);
        verdicts.set(site, regression && storable(regression));
      }
      doubtful = doubtful.filter((site) => verdicts.get(site));
    }
    const changed = [...verdicts].filter(([site, verdict]) => verdict !== site.regression);
    for (const [site, verdict] of changed) {
      site.regression = verdict;
      this.#troubled.add(site);
    }
    if (changed.length > 0) await ledger.saveHealth(changed.map(([site]) => site));
    this.#activity = undefined;
  }

  /** False if the rollout stops first. */
  async #awaitWindow(): Promise<boolean> {
    while (!this.#stopping && !this.#isOpen(Date.now())) await pause(TICK_MS, this.#parts.signal);
    return !this.#stopping;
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

  #describeFailures(): string {
    const [first] = [...this.#troubled].filter(failuresAt).map((site) => {
      const [step] = failedSteps(site);
      return step
        ? `${step.change.name} at ${titleOfSite(site)} failed: ${step.detail ?? ''}`
        : `${titleOfSite(site)} is less healthy than before: ${site.regression ?? ''}.`;
    });
    const allowed = this.#parts.rollout.terms.max_failures;
    return `${counted(this.#failures, 'failure')}, with ${allowed} allowed. ${first ?? ''}`;
  }
}
