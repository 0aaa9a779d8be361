// Asks the person behind a client to approve a plan, in any revision of the protocol.
//
// Before 2026-07-28 the server sends the question and waits. From then on it cannot send requests:
// the call ends with the question, and the client repeats the call with the answer.
import {
  type CallToolResult,
  type ElicitRequestFormParams,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
} from '@modelcontextprotocol/server';
import { messageOf, UnifiError } from '../core/util/errors.ts';
import type { Exchange } from './exchange.ts';
import { ANSWER_TIMEOUT_MS, openQuestion, sealQuestion, spendQuestion } from './question-state.ts';

const QUESTION_KEY = 'approval';

interface PlanQuestion {
  /** The answer holds for this plan id alone. */
  plan: { plan_id: string };
  /** What the person reads. */
  message: string;
  /** In place of the usual time in which to answer. */
  lapseSeconds?: number | undefined;
}

/** Resolves to the person's yes or no. It may throw to end the call, so let its errors through. */
export type AskPerson = (question: PlanQuestion) => Promise<boolean>;

/**
 * Runs a tool call that may ask one question. `ask` is undefined where the client cannot show it.
 * `run` may be started again from the top, on any replica, so it must change nothing before it asks.
 */
export async function withElicitation(
  exchange: Exchange,
  run: (ask: AskPerson | undefined) => Promise<CallToolResult>,
): Promise<CallToolResult | InputRequiredResult> {
  if (!exchange.canElicit) return run(undefined);
  if (exchange.era === 'legacy') return run((question) => askAndWait(exchange, question));

  const state = exchange.request.requestState<string>();
  const asked = state === undefined ? undefined : await openQuestion(exchange, state);
  const answer = inputResponse(exchange.request.inputResponses, QUESTION_KEY);
  let unanswered: InputRequiredResult | undefined;

  const result = await run(async (question) => {
    if (asked && answer.kind === 'elicit' && (await spendQuestion(exchange, asked))) {
      if (!isYes(answer)) return false;
      if (asked.planId === question.plan.plan_id) return true;
      throw planChanged(question);
    }
    unanswered = inputRequired({
      inputRequests: { [QUESTION_KEY]: inputRequired.elicit(formOf(question)) },
      requestState: await sealQuestion(exchange, question.plan.plan_id, question.lapseSeconds),
    });
    throw new UnifiError('confirmation_required', 'The user was asked to approve the plan.');
  });
  return unanswered ?? result;
}

async function askAndWait({ request, host }: Exchange, question: PlanQuestion): Promise<boolean> {
  const signal = AbortSignal.any([request.signal, host.stopping]);
  try {
    const elicitation = { method: 'elicitation/create' as const, params: formOf(question) };
    return isYes(await request.send(elicitation, { timeout: ANSWER_TIMEOUT_MS, signal }));
  } catch (cause) {
    const message = `The user did not answer, so nothing was changed. ${messageOf(cause)}`;
    throw new UnifiError('declined', message, {
      hint: 'Call again when they are there to confirm it.',
      cause,
    });
  }
}

function formOf({ message }: PlanQuestion) {
  return {
    message,
    requestedSchema: {
      type: 'object',
      properties: { confirm: { type: 'boolean', title: 'Apply these changes' } },
      required: ['confirm'],
    },
  } satisfies ElicitRequestFormParams;
}

function isYes({ action, content }: { action: string; content?: Record<string, unknown> }) {
  return action === 'accept' && content?.confirm === true;
}

function planChanged({ plan }: PlanQuestion): UnifiError {
  const message = 'The plan is not the one that the user approved, so nothing was applied.';
  return new UnifiError('plan_changed', message, {
    hint: `Read the new plan, whose id is ${plan.plan_id}, and confirm that.`,
    details: { plan },
  });
}
