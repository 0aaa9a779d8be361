import * as z from 'zod';
import { checkDepth } from '../platform/files/limits.ts';
import type { Settings } from '../platform/settings/settings.ts';
import { UnifiError } from '../util/errors.ts';
import { memoize } from '../util/memoize.ts';
import { nearest } from '../util/nearest.ts';
import { booleanIn, choiceSpelled } from '../util/spelling.ts';
import type { JsonObject } from '../util/values.ts';
import type { CallRequest } from './caller.ts';
import { type Controls, controlsSchema } from './controls.ts';
import type { PropertySchema, ToolEntry } from './entry.ts';
import { refuseRedacted } from './redacted-input.ts';
import type { AnyTool, LoadedTool } from './tool.ts';

export interface Arguments {
  /** The tool's own arguments as given, which unlike `input` are plain JSON. */
  given: JsonObject;
  input: JsonObject;
  controls: Controls;
}

type Parts = Record<keyof Arguments, JsonObject>;

const inputSchemaOf = memoize((tool: AnyTool) => z.object(tool.input));

/** Parts a call's arguments into the tool's and the pipeline's, and parses both. */
export function validate(
  loaded: LoadedTool,
  request: Pick<CallRequest, 'arguments' | 'controls'>,
  settings: Settings,
): Arguments {
  const { entry, tool } = loaded;
  checkDepth(request.arguments, 'The input', settings);
  const { given, input, controls } = entry.server
    ? partUpstream(entry, request.arguments)
    : partOurs(loaded, request.arguments, settings);
  if (entry.mutates) refuseRedacted(entry, given);
  tool.check?.(input);

  const inline = parse(controlsSchema, controls, entry);
  const apart = parse(controlsSchema, request.controls ?? {}, entry);
  // Wherever a preview is asked for, it wins.
  const dry_run = inline.dry_run === true || apart.dry_run === true;
  return { given, input, controls: { ...inline, ...apart, dry_run } };
}

/** An upstream tool's arguments go on exactly as they came. Its `check` judges them. */
function partUpstream({ controls }: ToolEntry, all: JsonObject): Parts {
  const pairs = Object.entries(all);
  const given = Object.fromEntries(pairs.filter(([name]) => !Object.hasOwn(controls, name)));
  const ours = Object.entries(controls).map(([name, control]) => [control, all[name]] as const);
  const set = ours.filter(([, value]) => value !== undefined && value !== null);
  return { given, input: given, controls: Object.fromEntries(set) };
}

function partOurs({ entry, tool }: LoadedTool, all: JsonObject, settings: Settings): Parts {
  const given: JsonObject = {};
  const controls: JsonObject = {};
  for (const [name, raw] of Object.entries(all)) {
    const { properties } = entry.inputSchema;
    const schema = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!schema) throw unknownArgument(entry, name);
    // Clients fill optional arguments with null.
    if (raw === null || raw === undefined) continue;
    const control = entry.controls[name];
    const value = control === 'confirm' || control === 'dry_run' ? raw : coerce(raw, schema);
    if (control) controls[control] = value;
    if (name in tool.input) given[name] = value;
  }
  checkDepth(given, 'The input', settings);
  return { given, input: parse(inputSchemaOf(tool), given, entry), controls };
}

/** Flags are text, and some MCP clients send everything as text. Only exact spellings convert. */
function coerce(value: unknown, schema: PropertySchema): unknown {
  if (Array.isArray(value)) return value.map((item) => coerce(item, schema.items ?? {}));
  if (typeof value !== 'string') return value;
  switch (schema.type) {
    case 'boolean':
      return booleanIn(value.trim()) ?? value;
    case 'integer':
    case 'number':
      return /^\s*-?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
    case 'object':
      return jsonOr(value, value);
    case 'array':
      return coerce(value.startsWith('[') ? jsonOr(value, [value]) : [value], schema);
    default:
      return choiceSpelled(value, schema.enum ?? []) ?? value;
  }
}

function jsonOr(text: string, otherwise: unknown): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return otherwise;
  }
}

function parse<T>(schema: z.ZodType<T>, value: JsonObject, entry: ToolEntry): T {
  const parsed = schema.safeParse(value, {
    error: (issue) => (issue.input === undefined ? 'is required' : undefined),
  });
  if (parsed.success) return parsed.data;
  throw new UnifiError('invalid_input', `${describeIssues(parsed.error)}.`, {
    hint: usageHint(entry),
  });
}

export function describeIssues({ issues }: z.ZodError): string {
  return issues
    .slice(0, 5)
    .map((issue) => {
      const { message } = (issue.code === 'invalid_key' ? issue.issues[0] : undefined) ?? issue;
      const problem = message.replace(/^Invalid (input|option): /, '');
      return issue.path.length > 0 ? `${issue.path.join('.')}: ${problem}` : problem;
    })
    .join('; ');
}

function unknownArgument(entry: ToolEntry, name: string): UnifiError {
  const similar = nearest(name, Object.keys(entry.inputSchema.properties), 3);
  return new UnifiError('invalid_input', `${entry.name} has no argument "${name}".`, {
    hint: similar.length > 0 ? `Did you mean ${similar.join(' or ')}?` : usageHint(entry),
  });
}

function usageHint({ name, command }: ToolEntry): string {
  const help = command ? `\`unifi ${command} --help\` or ` : '';
  return `See ${help}\`unifi tools describe ${name}\`.`;
}
