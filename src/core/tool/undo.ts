// How a writing tool declares what would reverse its change.
import type { JsonObject } from '../util/values.ts';
import type { Context } from './context.ts';
import type { Plan } from './plan.ts';

/** A call of any writing tool. One that takes a target is aimed at the change's own. */
export interface Reversal {
  /** The undo needs this tool's role and scope, and is confirmed as this tool would be. */
  tool: string;
  input: JsonObject;
  /** A before-state, for that tool's `restore` to plan from in place of its `plan`. */
  image?: unknown;
  /** What the `before` of that plan's steps must together be, or the object has changed since. */
  expect?: JsonObject | undefined;
  /** The id of the deleted object that this recreates under a new id. */
  formerId?: string | undefined;
  /** Set on an undo that recreated an object, so that earlier changes to it can be reversed. */
  succession?: { from: string; to: string };
}

/** A reversal, or a sentence that says why there is none. */
export type Reversing = Reversal | string;

export interface Undoable<Place, Input, Result, Data> {
  /**
   * Journaled before the request leaves, so it has only the plan to go by. If the change is never
   * made, planning this reversal must give no steps: that is how an unknown outcome is settled.
   */
  reverse(plan: Plan<Data>, context: Place, input: Input): Reversing | Promise<Reversing>;
  /** Replaces that reversal once the reply is in, with a new id or what was really stored. */
  afterApply?(plan: Plan<Data>, result: Result, context: Place): Reversing | Promise<Reversing>;
  /** Plans this tool from a reversal's `image`. */
  restore?(input: JsonObject, image: unknown, context: Place): Promise<Plan<Data>>;
  /** For work that outlives its call, such as a rollout: true if it ended with nothing sent. */
  sentNothing?(callId: string, context: Context): Promise<boolean>;
}
