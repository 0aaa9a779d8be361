// What the engine needs of a kind of change: how to get one ready, and how to see what came of it.
import type { SiteContext } from '../../../pipeline/context.ts';
import type { JsonObject } from '../../../values.ts';
import type { MuteRequest } from '../../health/mutes.ts';
import type { Change } from '../model.ts';

export interface Task<Data, Secret> extends Change<Data> {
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

/** `blocked` may pass by itself; `moot` is a change that no longer applies. */
export type Readiness = Ready | { status: 'done' | 'blocked' | 'moot'; detail: string };

export interface Sighting {
  /** `unchanged` shows no trace of the request. */
  status: 'done' | 'failed' | 'working' | 'unchanged';
  detail: string;
}

export interface Job<Data = unknown, Secret = unknown> {
  /** The tool that makes each change. */
  tool: string;
  /** Reads the target just before the change is sent. */
  prepare(task: Task<Data, Secret>): Promise<Readiness>;
  /** Reads it afterwards. */
  look(task: Task<Data, Secret>, secondsSinceSent: number): Promise<Sighting>;
}
