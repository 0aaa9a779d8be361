// A failed call as a model gets it: advice in its own terms, and the schema of the argument at fault.
import type { ToolEntry } from '../core/tool/entry.ts';
import type { UnifiError } from '../core/util/errors.ts';
import { nearest } from '../core/util/nearest.ts';
import type { JsonObject } from '../core/util/values.ts';
import type { Exchange } from './exchange.ts';
import { cleanForModel } from './for-model.ts';
import { adviceInToolTerms, argumentsNamedIn } from './hints.ts';
import { cleanUpstream } from './untrusted.ts';

/** How validation names an argument: "limit: too big; set.name: …", or a JSON Schema validator's words. */
const FAULTY_ARGUMENT =
  /(?<=^|; )(\w+)[\w.]*: |(?<=[:,] )(\w+)\S* must |required property '(\w+)'/g;
const UNKNOWN_ARGUMENT = / has no argument "(.*)"\.$/s;

export async function describeFailure(
  exchange: Exchange,
  error: UnifiError,
  called: ToolEntry | undefined,
): Promise<JsonObject> {
  const fault = error.code === 'invalid_input' && called && describeFault(error, called);
  const clean = await cleanForModel(exchange, error.toJSON(), called);
  return { ...adviceInToolTerms(clean, called), ...cleanUpstream(fault) };
}

function describeFault({ message, hint = '' }: UnifiError, tool: ToolEntry): JsonObject {
  const { properties } = tool.inputSchema;
  const known = Object.keys(properties);
  const [, unknown] = UNKNOWN_ARGUMENT.exec(message) ?? [];
  if (unknown !== undefined) {
    return { argument: unknown, ...schemaOf(nearest(unknown, known, 3), tool) };
  }
  const faulty = [...message.matchAll(FAULTY_ARGUMENT)]
    .flatMap((match) => match.slice(1))
    .filter((name) => known.includes(name))
    .concat(argumentsNamedIn(message, tool));
  const [argument] = faulty;
  const advised = argumentsNamedIn(hint, tool);
  return { ...(argument && { argument }), ...schemaOf([...faulty, ...advised], tool) };
}

/** Where no argument stands out, their names cost far less than their schemas. */
function schemaOf(names: string[], { inputSchema }: ToolEntry): JsonObject {
  const { type, properties, required } = inputSchema;
  if (names.length === 0) return { arguments: Object.keys(properties) };
  return {
    input_schema: {
      type,
      properties: Object.fromEntries(names.map((name) => [name, properties[name]])),
      required: required?.filter((name) => names.includes(name)),
    },
  };
}
