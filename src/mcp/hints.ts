// The core words its advice for the command line. A model needs the names of tools and arguments.
import { catalogue } from '../core/tool/catalogue.ts';
import type { ToolEntry } from '../core/tool/entry.ts';
import { isObject, type JsonObject } from '../core/util/values.ts';

/** Quoted text is somebody's name or value, so it is matched only to be left alone. */
const QUOTED_COMMAND_OR_FLAG =
  /"(?:[^"\\\n]|\\.)*"|`unifi ([^`]+)`|(?<![\w-])--([a-z][a-z-]*)(?: @FILE| PATH=VALUE)?/g;
/** Several flags may stand for one argument, as `--passphrase-file` and `--passphrase-env` do. */
const REPEATED_NAME = /\b(\w+(?: for \w+)?)(?:(?:,| or| and) \1\b)+/g;

/** The fields of a result that hold our own sentences. So does `message`, beside a `hint`. */
const ADVICE_FIELDS = ['hint', 'warnings', 'detail', 'reason', 'fix'];
/** What is sent, or was sent or stored, is shown exactly as it is. */
const VERBATIM_FIELDS = ['request', 'diff', 'parameters', 'body'];
/** Errors whose advice is a command for a person to run, even where it has a tool. */
const FOR_A_PERSON: unknown[] = ['local_only', 'approval_required'];

/** Flags that are not spelt like their argument. */
const RENAMED: Record<string, string> = { since: 'start_time', until: 'end_time', limit: 'top' };

/** Rewords the advice anywhere in a result or an error of the tool `called`. */
export function adviceInToolTerms(result: JsonObject, called: ToolEntry | undefined): JsonObject {
  const keepCommands = FOR_A_PERSON.includes(result.code);
  const reword = (value: unknown, isAdvice: boolean): unknown => {
    if (Array.isArray(value)) return value.map((item) => reword(item, isAdvice));
    if (isObject(value)) return adviceInToolTerms(value, called);
    return isAdvice && typeof value === 'string' ? inToolTerms(value, called, keepCommands) : value;
  };
  // An upstream tool's message is its own, and may be about its own flags.
  const ownMessage = 'hint' in result && !called?.server;
  return Object.fromEntries(
    Object.entries(result).map(([field, value]) => [
      field,
      VERBATIM_FIELDS.includes(field)
        ? value
        : reword(value, field === 'message' ? ownMessage : ADVICE_FIELDS.includes(field)),
    ]),
  );
}

export function inToolTerms(
  text: string,
  called: ToolEntry | undefined,
  keepCommands = false,
): string {
  const reworded = text.replace(
    QUOTED_COMMAND_OR_FLAG,
    (quoted, command?: string, flag?: string) => {
      if (command !== undefined) return wordCommand(command, keepCommands);
      return flag === undefined ? quoted : wordFlag(flag, called);
    },
  );
  if (reworded === text) return text;
  return reworded
    .replace(REPEATED_NAME, '$1')
    .replace(/\ba flag\b/, 'an argument')
    .replace(/\bown flag\b/, 'own argument');
}

/** The arguments of `tool` that `text` names by their flags. */
export function argumentsNamedIn(text: string, tool: ToolEntry): string[] {
  return [...text.matchAll(QUOTED_COMMAND_OR_FLAG)].flatMap(
    ([, , flag]) => (flag === undefined ? undefined : argumentFor(flag, tool)) ?? [],
  );
}

/** A command that has no tool over MCP stays, for the model to pass on to a person. */
function wordCommand(line: string, keep: boolean): string {
  const [words = '', ...options] = line.split(' --');
  const tool = toolFor(words);
  if (options.includes('help') && tool) return `describe_tool for ${tool.name}`;

  if (keep || !tool || tool.localOnly) {
    const names = options.map((option) => `its ${option.replace(/ .*/, '')} option`);
    return `\`unifi ${words}\`${withAll(names)}`;
  }
  const subject = words.slice(tool.command?.length).trim();
  const names = options.flatMap((option) => argumentFor(option.replace(/ .*/, ''), tool) ?? []);
  return `${tool.name}${subject && ` for ${subject}`}${withAll(names)}`;
}

function withAll(names: string[]): string {
  return names.length > 0 ? ` with ${names.join(' and ')}` : '';
}

/** The tool of the longest command that `words` begins with. */
function toolFor(words: string): ToolEntry | undefined {
  return catalogue()
    .filter(({ command }) => command !== null && `${words} `.startsWith(`${command} `))
    .sort((one, other) => Number(other.command?.length) - Number(one.command?.length))[0];
}

/** A rollout or a fan-out passes on the advice of another tool, so any tool's argument may be meant. */
function wordFlag(flag: string, called: ToolEntry | undefined): string {
  for (const tool of called ? [called, ...catalogue()] : catalogue()) {
    const argument = argumentFor(flag, tool);
    if (argument) return flag.startsWith('no-') ? `${argument}=false` : argument;
  }
  return `the command line's ${flag} option`;
}

function argumentFor(flag: string, { inputSchema }: ToolEntry): string | undefined {
  const name = flag.replaceAll('-', '_');
  const stem = name.replace(/^(ask|no)_|_(file|env)$/, '');
  return [name, stem, `${stem}_id`, `${stem}s`, `${stem}_seconds`, RENAMED[stem]].find(
    (spelling) => spelling !== undefined && Object.hasOwn(inputSchema.properties, spelling),
  );
}
