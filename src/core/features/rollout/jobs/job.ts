// What the runner needs of a kind of step: the call to make, and a way to see what came of it.
import type { PlannedCall } from '../../../pipeline/index.ts';
import type { ConsoleContext, SiteContext } from '../../../tool/context.ts';
import type { ExpectedOutage } from '../../../tool/plan.ts';
import type { UnifiError } from '../../../util/errors.ts';
import type { RolloutStep, SiteWork, StepChange } from '../model.ts';

export interface Task<
  Data = unknown,
  Secret = unknown,
  Place = SiteContext,
> extends StepChange<Data> {
  /** It can only read. */
  place: Place;
  site: SiteWork;
  step: RolloutStep;
  secret: Secret;
}

/** Only a planned call can be aimed at a whole console. The other jobs always have a site. */
export type AnyTask = Task<unknown, unknown, ConsoleContext>;
export type AnyJob = RolloutJob<unknown, unknown, ConsoleContext>;

export interface Ready {
  status: 'ready';
  call: PlannedCall;
  /** What will be offline meanwhile, where the job knows more than the call's own plan. */
  outage?: ExpectedOutage;
}

/** `blocked` may clear by itself. `obsolete` is a change that no longer applies. */
export type Readiness = Ready | { status: 'done' | 'blocked' | 'obsolete'; detail: string };

export interface StepObservation {
  /** `unchanged` shows no trace of the request. `unknowable` is an action that never leaves one. */
  status: 'done' | 'failed' | 'working' | 'unchanged' | 'unknowable';
  detail: string;
}

export interface RolloutJob<Data = unknown, Secret = unknown, Place = SiteContext> {
  toolOf(change: StepChange): string;
  /** Runs when the step's turn comes. */
  prepare(task: Task<Data, Secret, Place>): Readiness | Promise<Readiness>;
  /** What to do if the call could not be planned as it was. Without an answer, the step fails. */
  reconsider?(task: Task<Data, Secret, Place>, error: UnifiError): Readiness | undefined;
  /** Reads the target, where the call itself did not see its change take effect. */
  observe(task: Task<Data, Secret, Place>, secondsSinceSent: number): Promise<StepObservation>;
}
