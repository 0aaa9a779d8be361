// How a tool says what would reverse a change that it made.
import type { JsonObject } from '../util/values.ts';
import type { Plan } from './plan.ts';

/** A call of another tool, or of the same one, on the same target. */
export interface Reversal {
  /** Its role, scope and tier are what the undo needs. */
  tool: string;
  input: JsonObject;
  /** A before-image, for that tool's `restore` to plan from in place of its `plan`. */
  image?: unknown;
  /** What the `before` of that plan's steps must together be, or the object has changed since. */
  expect?: JsonObject;
  /** The id of the deleted object that this makes again, under a new one. */
  formerId?: string | undefined;
  /** Set by the undo that made it again, so that earlier changes to it can still be reversed. */
  succession?: { from: string; to: string };
}

/** In place of a reversal, a sentence that says why there is none. */
export type Reversing = Reversal | string;

export interface Undoable {
  /** Asked once the change is made. It may read. */
  reverse(
    plan: Plan<unknown>,
    result: JsonObject,
    context: unknown,
  ): Reversing | Promise<Reversing>;
  restore?(input: JsonObject, image: unknown, context: unknown): Promise<Plan<unknown>>;
}

/** Lets `unifi undo` reverse what a site or console tool does, or say why it cannot. */
export function undoable<Tool extends object>(tool: Tool, how: Undoable | string): Tool {
  return { ...tool, undo: typeof how === 'string' ? { reverse: () => how } : how };
}

export function undoOf(tool: object): Undoable | undefined {
  return (tool as { undo?: Undoable }).undo;
}
