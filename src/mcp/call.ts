// `tools/call`: hands the call to the pipeline, and makes its answer fit a model's context.
import type {
  CallToolRequest,
  CallToolResult,
  ContentBlock,
  InputRequiredResult,
} from '@modelcontextprotocol/server';
import { callTool } from '../core/pipeline/index.ts';
import type { Caller } from '../core/tool/caller.ts';
import { type ToolEntry } from '../core/tool/entry.ts';
import { resolveEntry } from '../core/tool/sources.ts';
import { EXIT, toUnifiError } from '../core/util/errors.ts';
import type { JsonObject } from '../core/util/values.ts';
import { detach } from './attachments.ts';
import { compact } from './compact.ts';
import { firstPage, nextPage } from './continuation.ts';
import { withElicitation } from './elicitation.ts';
import type { Exchange } from './exchange.ts';
import { describeFailure } from './failure.ts';
import { cleanForModel } from './for-model.ts';
import { adviceInToolTerms } from './hints.ts';
import { approvalMessage } from './approval-message.ts';
import { openEnvelope, partArguments } from './request.ts';
import { splitAnswer } from './split-answer.ts';

export function answerCall(
  exchange: Exchange,
  params: CallToolRequest['params'],
): Promise<CallToolResult | InputRequiredResult> {
  return withElicitation(exchange, (ask) => {
    const askAbout: Caller['ask'] =
      ask &&
      ((plan, { lapseSeconds }) => ask({ plan, message: approvalMessage(plan), lapseSeconds }));
    return runCall({ ...exchange, caller: { ...exchange.caller, ask: askAbout } }, params);
  });
}

async function runCall(
  exchange: Exchange,
  params: CallToolRequest['params'],
): Promise<CallToolResult> {
  const { host, caller, signal, onProgress } = exchange;
  let entry: ToolEntry | undefined;
  try {
    const envelope = openEnvelope(params.name, params.arguments);
    const { tool, readsOnly } = envelope;
    entry = await resolveEntry(host.runtime, tool);
    const { cursor, fields, ...given } = partArguments(envelope, entry);
    if (cursor !== undefined) return reply(await nextPage(exchange, entry?.name ?? tool, cursor));

    const outcome = await callTool(host.runtime, caller, {
      tool,
      ...given,
      readsOnly,
      signal,
      onProgress,
    });
    const { described, attachments } = await detach(outcome, host.resultBytes);
    const revealing = [true, 'true'].includes(given.arguments.show_secrets as string);
    const { result, budget } = compact(
      { ...outcome, result: described },
      fields ?? (revealing ? ['*'] : undefined),
    );
    const clean = await cleanForModel(exchange, result, outcome.tool);
    const pageable = outcome.tool.server
      ? splitAnswer(clean, host.resultBytes)
      : adviceInToolTerms(clean, outcome.tool);
    const page = await firstPage(exchange, outcome.tool.name, pageable, budget);
    return reply(page, { attachments, isError: outcome.exitCode === EXIT.failed });
  } catch (thrown) {
    const failure = { error: await describeFailure(exchange, toUnifiError(thrown), entry) };
    return reply(await firstPage(exchange, entry?.name ?? params.name, failure), { isError: true });
  }
}

function reply(
  result: JsonObject,
  { attachments = [], isError }: { attachments?: ContentBlock[]; isError?: boolean } = {},
): CallToolResult {
  return {
    content: [{ type: 'text', text: JSON.stringify(result) }, ...attachments],
    structuredContent: result,
    ...(isError && { isError }),
  };
}
