// Makes an oclif command of a tool. Its flags come from the tool's schema in the catalogue.
import { type Command, type Interfaces } from '@oclif/core';
import { findEntry, preloadEntry, summaryOf } from '../core/tool/catalogue.ts';
import type { ToolEntry } from '../core/tool/entry.ts';
import type { ResultOf } from '../core/tool/tool.ts';
import type { JsonObject } from '../core/util/values.ts';
import { type Invocation, invoke } from './invoke.ts';
import type { View } from './render/view.ts';
import { type Session, SessionCommand } from './session.ts';
import { sortFlag, takesSort } from './sort-flag.ts';
import { Syntax, type SyntaxSpec } from './syntax.ts';

/** What a file in `src/commands` exports for each command. The build calls `create`. */
export interface CommandFactory {
  tool?: string;
  spec?: ToolCommandSpec;
  create: (entry?: ToolEntry) => typeof Command;
}

/** Each is what it achieves, then the command line after `unifi`. */
export type Examples = [purpose: string, line: string][];

type RowOf<Result> = Result extends { data: (infer Row)[] } ? Row : JsonObject;

export interface ToolCommandSpec<Result = JsonObject, Row = RowOf<Result>> extends SyntaxSpec {
  tool: string;
  examples: Examples;
  view?: View<Result, Row>;
  /** Prints rows as the tool emits them, until it ends or is interrupted. */
  follows?: boolean;
  /** The flag that says where the tool's file is saved, if not `--out`. */
  outFlag?: string;
  /** Flags that are no argument of the tool, for `prepare` to read. */
  extraFlags?: Interfaces.FlagInput;
  /** Completes the arguments from what only the CLI has: prompts, paths and extra flags. */
  prepare?: (input: JsonObject, flags: JsonObject, session: Session) => Promise<JsonObject>;
  /** Completes the result with what only the CLI can do or know, such as saving files in a folder. */
  finish?: Invocation['finish'];
  /** Saves the delivered file at `--out`, for a command that does more than copy it there. */
  save?: Invocation['save'];
}

/** `Tool` is the tool's type, imported with `import type` so that its code is not loaded. */
export function toolCommand<Tool = { run(): JsonObject }, Row = RowOf<ResultOf<Tool>>>(
  spec: ToolCommandSpec<ResultOf<Tool>, Row>,
): CommandFactory {
  const untyped = spec as ToolCommandSpec;
  return { tool: spec.tool, spec: untyped, create: (entry) => createCommand(untyped, entry) };
}

/** For the few commands that are no tool, such as a server. */
export function customCommand(command: typeof Command): CommandFactory {
  return { create: () => command };
}

export function helpExamples(examples: Examples): Command.Example[] {
  return examples.map(([description, line]) => ({ description, command: `unifi ${line}` }));
}

function createCommand(spec: ToolCommandSpec, entry = findEntry(spec.tool)): typeof Command {
  if (!entry) throw new Error(`No tool is named ${spec.tool}.`);
  preloadEntry(entry);
  const syntax = new Syntax(entry, spec);
  const sorts = takesSort(entry, spec);
  const summary = summaryOf(entry);
  const description = entry.description.slice(summary.length).trim() || undefined;

  return class ToolCommand extends SessionCommand {
    static override summary = summary;
    static override description = description;
    static override examples = helpExamples(spec.examples);
    static override args = syntax.args;
    static override flags = {
      ...syntax.flags,
      ...(sorts && { sort: sortFlag }),
      ...spec.extraFlags,
    };
    static override strict = spec.rest === undefined;

    /**
     * Rewrites a pipeline message, which names a tool and its arguments, to name the command and
     * its flags.
     */
    static reword(message: string): string {
      return syntax.reword(message);
    }

    async run(): Promise<void> {
      const parsed = await this.parse(ToolCommand);
      const flags: JsonObject = parsed.flags;
      const options = {
        demo: flags.demo === true,
        local: flags.local === true,
        longLived: flags.watch === true,
      };
      process.exitCode = await this.inSession(options, async (session) => {
        const given = await syntax.read(parsed, session.runtime.settings);
        const input = (await spec.prepare?.(given, flags, session)) ?? given;
        const { tool, view, follows, finish, save, outFlag } = spec;
        const invocation = {
          tool,
          input,
          flags,
          view,
          follows,
          finish,
          save,
          outFlag,
        } as Invocation;
        if (!sorts || flags.sort === undefined) return invoke(session, invocation);
        return invoke(session, (await import('./sort.ts')).sorting(invocation, entry));
      });
    }
  };
}
