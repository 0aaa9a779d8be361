// The core words its hints for the command line. A model needs the names of arguments and tools.
import { catalogue } from '../core/tool/catalogue.ts';
import { type ToolEntry } from '../core/tool/entry.ts';

const COMMAND_OR_FLAG = /`unifi ([^`]+)`|--([a-z][a-z-]*)/g;

/** What has no counterpart over MCP stays as it is, for the model to pass on to a person. */
export function inToolTerms(hint: string, called: ToolEntry | undefined): string {
  return hint.replace(
    COMMAND_OR_FLAG,
    (typed, command: string | undefined, flag: string) =>
      (command === undefined ? called && argumentFor(flag, called) : toolFor(command)) ?? typed,
  );
}

function argumentFor(flag: string, { inputSchema }: ToolEntry): string | undefined {
  const stem = flag.replaceAll('-', '_');
  return [stem, `${stem}_id`, `${stem}s`, `${stem}_seconds`].find((name) =>
    Object.hasOwn(inputSchema.properties, name),
  );
}

function toolFor(command: string): string | undefined {
  return catalogue().find((tool) => tool.command === command && !tool.localOnly)?.name;
}
