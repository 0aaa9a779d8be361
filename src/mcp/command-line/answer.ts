// `tools/call` from a remote command line. A person reads the answer, so it is whole, has names as
// they are, and keeps its advice in the words of the command line.
import type {
  CallToolRequest,
  CallToolResult,
  InputRequiredResult,
} from '@modelcontextprotocol/server';
import { lowerRole } from '../../core/auth/principal.ts';
import { callTool } from '../../core/pipeline/index.ts';
import { readOnlyRefusal } from '../../core/tool/authorise.ts';
import { AnswerPending, type Caller } from '../../core/tool/caller.ts';
import { resolveEntry } from '../../core/tool/sources.ts';
import { EXIT, hasCode, toUnifiError, UnifiError } from '../../core/util/errors.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { approvalMessage } from '../approval-message.ts';
import { withElicitation } from '../elicitation.ts';
import type { Exchange } from '../exchange.ts';
import {
  COMMAND_LINE_KEY,
  type CommandLineReply,
  type CommandLineRequest,
  commandLineRequest,
  REVISION,
} from './contract.ts';
import { EventStream } from './event-stream.ts';
import type { CommandLineLink } from './running-commands.ts';

type Params = CallToolRequest['params'];

export async function answerCommandLine(
  exchange: Exchange,
  params: Params,
  link: CommandLineLink,
): Promise<CallToolResult | InputRequiredResult> {
  const { version } = exchange.host.runtime;
  const metaOf = (part: Omit<CommandLineReply, 'version'>) => ({
    [COMMAND_LINE_KEY]: { version, ...part },
  });
  let question: CommandLineReply['question'];

  const answer = await withElicitation(exchange, async (elicit) => {
    const ask: Caller['ask'] =
      elicit &&
      ((plan, how) => {
        question = { plan, ...how };
        const { lapseSeconds } = how;
        return elicit({ plan, message: approvalMessage(plan), lapseSeconds }).catch(
          (error: unknown) => {
            throw hasCode(error, 'confirmation_required') ? new AnswerPending() : error;
          },
        );
      });
    try {
      const { result, tool, ...rest } = await run(exchange, params, link, ask);
      const { mutates, target, controls } = tool;
      const outcome = { ...rest, tool: { mutates, target, controls } };
      return reply(result, metaOf({ outcome }), outcome.exitCode === EXIT.failed);
    } catch (thrown) {
      const error = toUnifiError(thrown);
      const failure = { exitCode: error.exitCode };
      return reply({ error: error.toJSON() }, metaOf({ failure }), true);
    }
  });
  return 'inputRequests' in answer ? { ...answer, _meta: metaOf({ question }) } : answer;
}

/** The result is not repeated as text, since it may run to many megabytes. */
function reply(structuredContent: JsonObject, _meta: JsonObject, isError: boolean): CallToolResult {
  return { content: [], structuredContent, _meta, isError };
}

async function run(exchange: Exchange, params: Params, link: CommandLineLink, ask: Caller['ask']) {
  const { runtime } = exchange.host;
  const asked = readRequest(params._meta?.[COMMAND_LINE_KEY], runtime.version);
  if (asked.readOnly) {
    const entry = await resolveEntry(runtime, params.name);
    if (entry?.mutates) throw readOnlyRefusal(entry);
  }
  const events = new EventStream(exchange, link);
  try {
    return await link.run(exchange, { endless: asked.follows === true }, (signal) =>
      callTool(runtime, callerOf(exchange, asked, events, ask), {
        tool: params.name,
        arguments: params.arguments ?? {},
        controls: asked.controls,
        signal,
        onProgress: (progress) => events.progress(progress),
        onWarnings: (warnings) => events.send({ type: 'plan-warnings', warnings }),
        onRow: asked.follows ? (row) => void events.send({ type: 'row', row }) : undefined,
        onFile: asked.savesFile ? (file) => events.file(file, signal) : undefined,
      }),
    );
  } finally {
    events.close();
  }
}

function readRequest(given: unknown, version: string): CommandLineRequest {
  const parsed = commandLineRequest.safeParse(given);
  if (parsed.success) return parsed.data;
  const { revision } = Object(given) as JsonObject;
  const older = Number(revision) > REVISION ? 'the server' : 'unifi on this machine';
  throw new UnifiError(
    'unsupported',
    `The server runs unifi ${version}, which cannot serve this command line.`,
    { hint: `Upgrade ${older}, so that both have the same version.` },
  );
}

function callerOf(
  { caller }: Exchange,
  { interactive, controller, variables = {}, selected, role = 'fleet-admin' }: CommandLineRequest,
  events: EventStream,
  ask: Caller['ask'],
): Caller {
  return {
    channel: caller.channel,
    ask,
    async identify() {
      const principal = await caller.identify();
      return { ...principal, role: lowerRole(principal.role, role) };
    },
    selection: {
      get: () => Promise.resolve(selected),
      set: (name) => events.send({ type: 'selected', name }),
    },
    remote: {
      interactive,
      controller,
      variables: new Map(Object.entries(variables)),
      warn: (message) => void events.send({ type: 'warning', message }),
    },
  };
}
