// What every raw request has in common, whichever way it reaches its console.
import * as z from 'zod';
import type { Application, Query } from '../unifi/api.ts';
import { checkRawReadPath, holdsUnnamedSecrets } from '../unifi/raw-path.ts';
import { isObject, type JsonObject } from '../util/values.ts';
import type { ConsoleContext } from './context.ts';
import { refuseDeniedRequest } from './denials.ts';
import { jsonObject } from './inputs.ts';
import { listOf } from './tool.ts';

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const queryValue = z
  .union([scalar.transform(String), z.array(scalar.transform(String))])
  .nullable();

const params = jsonObject('The query, as names and values').transform((given, context) => {
  const query: Query = {};
  for (const [name, value] of Object.entries(given)) {
    const parsed = queryValue.safeParse(value);
    if (parsed.success) query[name] = parsed.data ?? undefined;
    else context.addIssue(`${name} must be text, a number, true, false or a list of those`);
  }
  return query;
});

export function asResult(reply: unknown): JsonObject {
  if (Array.isArray(reply)) return listOf(reply);
  if (isObject(reply)) return reply;
  return reply === null ? {} : { value: reply };
}

export const rawQueryInput = params.optional();

export const rawReadInputs = {
  params: rawQueryInput,
  download: z.boolean().optional().describe('Return the reply as a file, such as an image'),
};

/** Refuses a request to a module that the caller's token denies. */
export function authoriseRaw(application: Application, path: string, context: ConsoleContext) {
  const relayed = context.controller.type === 'cloud';
  refuseDeniedRequest({ application, path, relayed }, context.principal.scope);
}

export async function readRaw(
  application: Application,
  input: { path: string } & z.output<z.ZodObject<typeof rawReadInputs>>,
  context: ConsoleContext,
): Promise<JsonObject> {
  const { api, reveal, deliver } = context;
  authoriseRaw(application, input.path, context);
  const request = { path: checkRawReadPath(input.path), query: input.params };
  if (input.download || holdsUnnamedSecrets(request.path)) {
    await reveal(`the raw reply of ${request.path}`);
  }
  if (!input.download) return asResult(await api.raw(application).request(request));
  const { contentType, body } = await api.raw(application).download(request);
  return deliver({ contentType: contentType ?? 'application/octet-stream', body });
}
