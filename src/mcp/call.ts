// `tools/call`: hands the call to the pipeline, and makes its answer fit a model's context.
import type {
  CallToolRequest,
  CallToolResult,
  ContentBlock,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { EXIT, toUnifiError } from '../core/errors.ts';
import { callTool } from '../core/pipeline/call.ts';
import { allTools, findEntry, type ToolEntry } from '../core/pipeline/catalogue.ts';
import type { Runtime } from '../core/runtime.ts';
import type { JsonObject } from '../core/values.ts';
import { compact } from './compact.ts';
import { firstPage, nextPage } from './continuation.ts';
import { openEnvelope, partArguments } from './request.ts';
import type { Exchange } from './server.ts';

const inlineFile = z.looseObject({
  content_type: z.string(),
  encoding: z.enum(['utf8', 'base64']),
  content: z.string(),
});

export async function answerCall(
  exchange: Exchange,
  params: CallToolRequest['params'],
): Promise<CallToolResult> {
  const { host, caller, signal, onProgress } = exchange;
  let entry: ToolEntry | undefined;
  try {
    const envelope = openEnvelope(params.name, params.arguments);
    const { tool, readsOnly } = envelope;
    entry = await entryNamed(host.runtime, tool);
    const { cursor, fields, ...given } = partArguments(envelope, entry);
    if (cursor !== undefined) return reply(await nextPage(exchange, entry?.name ?? tool, cursor));

    const outcome = await callTool(host.runtime, caller, {
      tool,
      ...given,
      readsOnly,
      signal,
      onProgress,
    });
    const file = inlineFile.safeParse(outcome.result).data;
    if (file) return replyWithFile(outcome.tool.name, file, host.resultBytes);

    const revealing = [true, 'true'].includes(given.arguments.show_secrets as string);
    const { result, budget } = compact(outcome, fields ?? (revealing ? ['*'] : undefined));
    const page = await firstPage(exchange, outcome.tool.name, result, budget);
    return reply(page, outcome.exitCode === EXIT.failed);
  } catch (thrown) {
    const error = toUnifiError(thrown);
    const schema = error.code === 'invalid_input' && entry && { input_schema: entry.inputSchema };
    const failure = { error: { ...error.toJSON(), ...schema } };
    return reply(await firstPage(exchange, entry?.name ?? params.name, failure), true);
  }
}

function reply(result: JsonObject, isError = false): CallToolResult {
  return {
    content: [{ type: 'text', text: JSON.stringify(result) }],
    structuredContent: result,
    ...(isError && { isError }),
  };
}

/** The bytes go once, as content that a client can show or save, and the JSON describes them. */
function replyWithFile(
  tool: string,
  file: z.output<typeof inlineFile>,
  longestText: number,
): CallToolResult {
  const { content, encoding, ...description } = file;
  const mimeType = file.content_type;
  const bytes = Buffer.from(content, encoding);
  // Text goes straight into a model's context, so a long one goes as an attachment.
  const readable = encoding === 'utf8' && bytes.length <= longestText;
  const body = readable ? { text: content } : { blob: bytes.toString('base64') };
  const block: ContentBlock = mimeType.startsWith('image/')
    ? { type: 'image', mimeType, data: bytes.toString('base64') }
    : { type: 'resource', resource: { uri: `unifi://file/${tool}`, mimeType, ...body } };
  const described = reply(description);
  return { ...described, content: [...described.content, block] };
}

/** One of our tools or, failing that, an upstream server's. */
async function entryNamed(runtime: Runtime, name: string): Promise<ToolEntry | undefined> {
  const named = (entry: ToolEntry) => entry.name === name || entry.aliases.includes(name);
  return findEntry(name) ?? (await allTools(runtime)).find(named);
}
