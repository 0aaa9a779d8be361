import type * as z from 'zod';
import type { Target } from '../fleet/model.ts';
import type { Tier } from '../platform/roles.ts';
import type { JournalState } from '../platform/store/tables/journal.ts';
import type { JsonObject } from '../util/values.ts';
import type { Context, Contexts } from './context.ts';
import type { TargetKind, ToolEntry } from './entry.ts';
import type { Needs } from './needs.ts';
import type { Plan, Verification } from './plan.ts';
import type { Reversal, Undoable } from './undo.ts';

type Input<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

interface Definition<Kind extends TargetKind, Shape extends z.ZodRawShape, Result> {
  name: string;
  aliases?: string[];
  /** What token scopes and `mcp serve --tools` match. */
  module: string;
  tier: Tier;
  /** When to use it and what comes back. The first sentence is its summary. */
  description: string;
  /** The words that operators use for it. */
  tags: string[];
  /** Where tool search files it. By default this is derived from its module, name and tags. */
  category?: string;
  /** What it needs of a console, for the compatibility table. */
  needs?: Needs;
  /** The vendor's operations that it stands for, as in `GET /v1/sites/{id}/devices`. */
  operations?: string[];
  /** What the pipeline resolves before the tool runs. It adds the arguments that choose it. */
  target: Kind;
  /** For a `console` target that must lie behind a cloud account. */
  cloudOnly?: boolean;
  /** A field may repeat `site_id` or `console_id`, to require it or check it more strictly. */
  input: Shape;
  /** Refuses contradictory arguments, before any request, by throwing. */
  check?(input: Input<Shape>): void;
  /** The useful fields of a bulky result or row, which is all that MCP returns unless asked. */
  fields?: string[];
  /** It names local paths or runs programs, so only the CLI on this machine may call it. */
  localOnly?: boolean;
  /** With `localOnly`: it only delivers a file, so a remote command line may call it too. */
  remoteCommandLine?: true;
  /** It takes no selection: a read of one file or stream, or a write that suits one site only. */
  oneTarget?: boolean;
  /** For a `console` tool: whether these unchecked arguments aim it at one of the console's sites. */
  perSite?(given: JsonObject): boolean;
  /** A fleet-admin tool that keeps to the caller's labels, so that a limited token may use it. */
  honoursScope?: boolean;
  /** A token may use it only if its allow list names it or its module exactly, with no wildcard. */
  optIn?: boolean;
  /** Top-level fields of the result that are shown though secret, such as a new token. */
  shownOnce?: string[];
  /** Hides the secrets that no field's name gives away, unless the caller may see them. */
  conceal?(result: Result): Result;
  /** For a result that is an answer and yet no success, such as a failed check. */
  exitCode?(result: Result): number | undefined;
}

export interface ReadTool<
  Kind extends TargetKind,
  Shape extends z.ZodRawShape,
  Result,
> extends Definition<Kind, Shape, Result> {
  /** Records each call, which reads otherwise are not. */
  audited?: boolean;
  /** For how long Redis may answer in the controller's place. Without this, it never does. */
  cacheSeconds?: number | undefined;
  run(input: Input<Shape>, context: Contexts[Kind]): Result | Promise<Result>;
}

export interface WriteTool<
  Kind extends TargetKind,
  Shape extends z.ZodRawShape,
  Result,
  Data,
> extends Definition<Kind, Shape, Result> {
  /** What its tier does not say about the harm that it can do. The confirmation policy reads it. */
  impact?: 'many-sites' | 'data-loss' | 'approval';
  /** It shuts somebody out, so a rollout of it is not reverted unless that is asked for. */
  revokesAccess?: boolean;
  /** For a `console` tool: a selection makes it a rollout, as it does any write to a site. */
  rollsOut?: boolean;
  /** For a change that is right only now: how soon a person must agree to its plan. */
  approvalSeconds?: number;
  /** May read, and cannot write. */
  plan(input: Input<Shape>, context: Contexts[Kind]): Plan<Data> | Promise<Plan<Data>>;
  apply(plan: Plan<Data>, context: Contexts[Kind], input: Input<Shape>): Promise<Result>;
  verify?(plan: Plan<Data>, context: Contexts[Kind], result: Result): Promise<Verification>;
  /** How to reverse the change, or a sentence that says why it cannot be. */
  undo: string | Undoable<Contexts[Kind], Input<Shape>, Result, Data>;
}

/** A write whose plan is another tool's. The pipeline confirms and applies it as that tool's. */
export interface ForwardingTool<Shape extends z.ZodRawShape> extends Definition<
  'none',
  Shape,
  object
> {
  /** `earlier` is this call's previous plan, when it is being planned again. */
  forward(input: Input<Shape>, context: Context, earlier?: ForwardedPlan): Promise<ForwardedPlan>;
}

/** The tool that applies a plan. */
export interface ActingTool {
  tool: AnyWriteTool;
  input: JsonObject;
  target: Target | undefined;
}

export interface ForwardedPlan extends Plan<unknown> {
  /** Absent where there are no steps. */
  acting?: ActingTool;
  /** It reverses the caller's own change, so the acting tool's tier does not raise the role that it needs. */
  isOwnUndo?: boolean;
  /** Turns the acting tool's result into this call's. */
  present?(result: JsonObject): JsonObject;
  /** The id of the deleted object that the plan recreates. */
  formerId?: string | undefined;
  /** Journaled once the call is confirmed, even with no steps. A preview records nothing. */
  settles?: Settlement[];
}

/** What reading a target showed about an earlier change. */
export interface Settlement {
  callId: string;
  state?: JournalState;
  undoneBy?: string;
  succession?: Reversal['succession'] | undefined;
}

export type AnyReadTool = ReadTool<TargetKind, z.ZodRawShape, object>;
type AnyWriteTool = WriteTool<TargetKind, z.ZodRawShape, object, unknown>;
export type AnyMutatingTool = AnyWriteTool | ForwardingTool<z.ZodRawShape>;
export type AnyTool = AnyReadTool | AnyMutatingTool;

export interface LoadedTool {
  entry: ToolEntry;
  tool: AnyTool;
}

/** The result type of a tool, for a command's columns. */
export type ResultOf<Tool> = Tool extends
  { run(...args: never[]): infer Result } | { apply(...args: never[]): infer Result }
  ? Awaited<Result>
  : never;

/**
 * Declares a tool. Export it, alone or in an array, from a feature's or product's `NAME.tools.ts`,
 * and the build puts it in the catalogue.
 */
export function defineTool<Shape extends z.ZodRawShape>(
  tool: ForwardingTool<Shape>,
): ForwardingTool<Shape>;
export function defineTool<
  Kind extends TargetKind,
  Shape extends z.ZodRawShape,
  Result extends object,
>(tool: ReadTool<Kind, Shape, Result>): ReadTool<Kind, Shape, Result>;
export function defineTool<
  Kind extends TargetKind,
  Shape extends z.ZodRawShape,
  Result extends object,
  Data,
>(tool: WriteTool<Kind, Shape, Result, Data>): WriteTool<Kind, Shape, Result, Data>;
export function defineTool(tool: AnyTool): AnyTool {
  return tool;
}

export function mutates(tool: AnyTool): tool is AnyMutatingTool {
  return !('run' in tool);
}

/** The contract's shape for a list. */
export function listOf<Row>(data: Row[]): { count: number; data: Row[] } {
  return { count: data.length, data };
}
