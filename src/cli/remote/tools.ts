// Tools that run on a server: an MCP client whose person answers the server's elicitation.
import * as z from 'zod';
import { FORCE_DRY_RUN, LOCAL_ROLE, READ_ONLY } from '../../core/platform/settings/access.ts';
import { SELECTED_CONTROLLER } from '../../core/platform/settings/registry.ts';
import { serverOnlyRefusal } from '../../core/tool/authorise.ts';
import { findEntry } from '../../core/tool/catalogue.ts';
import { type ErrorCode, EXIT, UnifiError } from '../../core/util/errors.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { type CommandLineRequest, REVISION } from '../../mcp/command-line/contract.ts';
import type { Environment } from '../environment.ts';
import type { ToolCall, ToolOutcome, Tools } from '../tools.ts';
import { ReplyLost } from './connection.ts';
import { currentLogin, type Login } from './login.ts';
import { type Answer, Round } from './round.ts';
import { readSelection } from './selection.ts';

type Reply = Awaited<ReturnType<Round['send']>>;

const CHECK_OUTCOME = 'See `unifi undo list` or `unifi rollout list` before you run it again.';

export function remoteTools(login: Login, environment: Environment): Tools {
  return { server: login.server, call: (call) => callServer(login, environment, call) };
}

export const toolsOfLogin = (environment: Environment) =>
  remoteTools(currentLogin(environment), environment);

/** A change takes two rounds: the first ends with its plan, and the second carries the answer. */
async function callServer(login: Login, environment: Environment, call: ToolCall) {
  const request = await requestOf(login, environment, call);
  const send = (answer?: Answer, mayChange = false) =>
    new Round(login, environment, call).send(request, answer).catch((error: unknown) => {
      throw error instanceof ReplyLost ? lostReply(login, error, call.signal, mayChange) : error;
    });

  const first = await send();
  if (!first.question) return outcomeOf(first, environment);
  const { plan, typed, confirmed } = first.question;
  const confirm = confirmed || ((await call.ask?.(plan, { typed })) ?? false);
  const second = await send(answerTo(first, confirm), confirm);
  // Asked again, so this answer was late or has been used. A second yes could repeat the change.
  if (second.question) throw staleAnswer(confirm);
  return outcomeOf(second, environment);
}

async function requestOf(
  login: Login,
  environment: Environment,
  call: ToolCall,
): Promise<CommandLineRequest> {
  const { settings } = environment;
  const entry = findEntry(call.tool);
  // The server would refuse it too, but its arguments may hold secrets that need not travel.
  if (entry?.localOnly && !entry.remoteCommandLine) throw serverOnlyRefusal(entry);
  return {
    revision: REVISION,
    interactive: call.ask !== undefined,
    controls: { ...call.controls, ...(settings.get(FORCE_DRY_RUN) && { dry_run: true }) },
    follows: call.onRow !== undefined,
    savesFile: call.onFile !== undefined,
    // Only the tools that register controllers and the like take a secret as `env:NAME`.
    variables: entry?.tier === 'fleet-admin' ? variablesIn(call.arguments, environment) : {},
    selected: await readSelection(environment, login),
    controller: settings.get(SELECTED_CONTROLLER),
    role: settings.get(LOCAL_ROLE),
    readOnly: settings.get(READ_ONLY),
  };
}

/** The variables that an argument, or the file that it holds, names as `env:NAME`. */
function variablesIn(input: JsonObject, { settings }: Environment): Record<string, string> {
  const named = Object.values(input)
    .filter((value) => typeof value === 'string')
    .flatMap((text) => [...text.matchAll(/\benv:[ \t]*(\w+)/gi)]);
  return Object.fromEntries(named.map(([, name = '']) => [name, settings.variable(name) ?? '']));
}

function answerTo({ inputRequests = {}, requestState }: Reply, confirm: boolean): Answer {
  const response = { action: 'accept', content: { confirm } };
  const keys = Object.keys(inputRequests);
  return { requestState, inputResponses: Object.fromEntries(keys.map((key) => [key, response])) };
}

function outcomeOf(reply: Reply, environment: Environment): ToolOutcome {
  if (!reply.outcome) throw new ServerError(reply, environment.version);
  return { ...reply.outcome, result: reply.content };
}

const reportedError = z.looseObject({ code: z.string(), message: z.string() }).catch({
  code: 'bad_response',
  message: "The server's reply has neither a result nor an error.",
});

/** A failure as the server reported it. A later version may have codes that this one lacks. */
class ServerError extends UnifiError {
  readonly #exitCode: number;

  constructor({ content, failure, version }: Reply, ownVersion: string) {
    const { code, message, hint, ...details } = reportedError.parse(content.error);
    const isUnknown = code === 'unknown_tool' || / has no argument "/.test(message);
    const advice = [
      hint,
      isUnknown && version !== ownVersion && versionAdvice(version, ownVersion),
    ].filter((line) => typeof line === 'string');
    super(code as ErrorCode, message, { hint: advice.join(' ') || undefined, details });
    this.#exitCode = failure?.exitCode ?? EXIT.failed;
  }

  override get exitCode(): number {
    return this.#exitCode;
  }
}

function versionAdvice(server: string, own: string): string {
  const isServerOlder = server.localeCompare(own, 'en', { numeric: true }) < 0;
  const older = isServerOlder ? 'the server' : 'unifi on this machine';
  return `The server runs unifi ${server}, and this machine ${own}. Upgrade ${older}.`;
}

function lostReply({ server }: Login, cause: ReplyLost, signal: AbortSignal, mayChange: boolean) {
  const hint = mayChange
    ? `The change may have been made, and was not sent again. ${CHECK_OUTCOME}`
    : 'Nothing was changed.';
  return signal.aborted
    ? new UnifiError('interrupted', 'Interrupted.', { hint: mayChange ? hint : undefined })
    : new UnifiError('unreachable', `No whole reply came from ${server}: ${cause.message}.`, {
        hint,
        cause,
      });
}

function staleAnswer(confirmed: boolean): UnifiError {
  if (!confirmed) return new UnifiError('declined', 'Not confirmed, so nothing was changed.');
  return new UnifiError(
    'conflict',
    'The confirmation came too long after the plan, or reached the server twice.',
    { hint: `A late one changes nothing, and a repeated one counts once. ${CHECK_OUTCOME}` },
  );
}
