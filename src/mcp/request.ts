// Reads a `tools/call`: which tool is meant, and which arguments are the tool's, the pipeline's or ours.
import * as z from 'zod';
import { commaList } from '../core/platform/settings/settings.ts';
import type { ToolEntry } from '../core/tool/entry.ts';
import { invalid } from '../core/util/errors.ts';
import { isObject, type JsonObject } from '../core/util/values.ts';

export const READ_DISPATCHER = 'call_read_tool';
export const WRITE_DISPATCHER = 'call_write_tool';
/** Tells our cursors from those of a tool that has a `cursor` of its own. */
export const CURSOR_PREFIX = 'more:';

const DISPATCHERS = [READ_DISPATCHER, WRITE_DISPATCHER];
const BESIDE = ['confirm', 'dry_run', 'plan_id', 'fields', 'cursor'];
const USAGE = 'For example: {"tool": "list_devices", "arguments": {"site_id": "Head Office"}}';

export interface Envelope {
  tool: string;
  inside: JsonObject;
  /** What a dispatcher was given next to `arguments`. */
  beside: JsonObject;
  readsOnly: boolean;
}

export interface Parts {
  arguments: JsonObject;
  controls: JsonObject;
  fields: string[] | undefined;
  cursor: string | undefined;
}

export function openEnvelope(name: string, given: JsonObject = {}): Envelope {
  if (!DISPATCHERS.includes(name))
    return { tool: name, inside: given, beside: {}, readsOnly: false };

  const { tool, arguments: sent, ...rest } = given;
  if (typeof tool !== 'string') throw invalid(`${name} needs the name of a tool.`, USAGE);
  if (DISPATCHERS.includes(tool)) throw invalid(`${name} cannot run ${tool}.`, USAGE);
  const inside = isBlank(sent) ? {} : parsed(sent, 'arguments');
  if (!isObject(inside)) throw invalid('arguments is not an object.', USAGE);

  const { expected_plan_id, ...beside } = Object.fromEntries(
    Object.entries(rest).filter(([, value]) => !isBlank(value)),
  );
  if (expected_plan_id !== undefined) beside.plan_id = expected_plan_id;
  const stray = Object.keys(beside).find((key) => !BESIDE.includes(key));
  if (stray !== undefined) throw invalid(`"${stray}" belongs inside arguments.`, USAGE);
  return { tool, inside, beside, readsOnly: name === READ_DISPATCHER };
}

/** A name in the tool's own schema is the tool's. Beside `arguments`, no name is. */
export function partArguments({ inside, beside }: Envelope, entry: ToolEntry | undefined): Parts {
  const isOurs = ([name, value]: [string, unknown]) => {
    if (name === 'cursor' && String(value).startsWith(CURSOR_PREFIX)) return true;
    return ['fields', 'cursor'].includes(name) && !entry?.inputSchema.properties[name];
  };
  const given = Object.entries(inside);
  const own = Object.fromEntries(given.filter((pair) => !isOurs(pair)));
  const lifted = Object.fromEntries(given.filter((pair) => isOurs(pair) && !isBlank(pair[1])));
  const { fields, cursor, ...controls } = { ...lifted, ...beside };

  if (cursor !== undefined && typeof cursor !== 'string') {
    throw invalid('cursor is not text.', 'Pass next_cursor as it was given.');
  }
  const toolsOwn = !cursor?.startsWith(CURSOR_PREFIX) && entry?.inputSchema.properties.cursor;
  if (cursor !== undefined && toolsOwn) own.cursor = cursor;
  return {
    arguments: own,
    controls,
    fields: fieldNames(fields),
    cursor: toolsOwn ? undefined : cursor,
  };
}

function fieldNames(given: unknown): string[] | undefined {
  if (given === undefined) return undefined;
  const value =
    typeof given === 'string' && given.startsWith('[') ? parsed(given, 'fields') : given;
  const names = z.union([commaList, z.array(z.string())]).safeParse(value).data;
  if (!names || names.length > 200)
    throw invalid('fields is not a list of up to 200 names.', 'For example: ["name", "state"]');
  return names.length > 0 ? names : undefined;
}

/** Some clients send every object as text. */
function parsed(value: unknown, name: string): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    throw invalid(`${name} is not valid JSON.`, USAGE);
  }
}

/** Clients fill optional arguments with null or empty text. */
function isBlank(value: unknown): boolean {
  return value === undefined || value === null || value === '';
}
