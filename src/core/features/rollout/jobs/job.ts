// What the engine needs of a kind of change: how to get one ready, and how to see what came of it.
import type { SiteContext } from '../../../tool/context.ts';
import type { JsonObject } from '../../../util/values.ts';
import type { MuteRequest } from '../../monitoring/health/mutes.ts';
import type { StepChange } from '../model.ts';

export interface Task<Data, Secret> extends StepChange<Data> {
  /** It can only read. */
  place: SiteContext;
  secret: Secret;
}

export interface Ready {
  status: 'ready';
  /** The tool's arguments. */
  input: JsonObject;
  /** The devices that will be away meanwhile; undefined among them is the whole site. */
  outage?: MuteRequest['device'][];
  /** Kept encrypted, for `rollout undo`. */
  before?: unknown;
}

/** `blocked` may pass by itself; `obsolete` is a change that no longer applies. */
export type Readiness = Ready | { status: 'done' | 'blocked' | 'obsolete'; detail: string };

export interface StepObservation {
  /** `unchanged` shows no trace of the request. */
  status: 'done' | 'failed' | 'working' | 'unchanged';
  detail: string;
}

export interface RolloutJob<Data = unknown, Secret = unknown> {
  /** The tool that makes each change. */
  tool: string;
  /** Reads the target just before the change is sent. */
  prepare(task: Task<Data, Secret>): Promise<Readiness>;
  /** Reads it afterwards. */
  observe(task: Task<Data, Secret>, secondsSinceSent: number): Promise<StepObservation>;
}
