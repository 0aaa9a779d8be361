// The `requestState` that a client returns with its user's answer. It is sealed with the credential
// key, which replicas share, so any of them can tell who was asked about which plan.
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { takeLease } from '../core/platform/store/leases.ts';
import { storeService } from '../core/platform/store/service.ts';
import { vaultService } from '../core/platform/store/vault.ts';
import { MINUTE_MS } from '../core/util/time.ts';
import type { Exchange } from './exchange.ts';

export const ANSWER_TIMEOUT_MS = 10 * MINUTE_MS;

const PURPOSE = 'mcp/question';
const LEASE_PREFIX = 'answered/';
/** An answer is remembered well past its expiry, since replicas' clocks may differ. */
const REMEMBERED_MS = 2 * ANSWER_TIMEOUT_MS;

const askedQuestion = z.object({
  id: z.string(),
  caller: z.string(),
  planId: z.string(),
  expiresAt: z.number(),
});

type AskedQuestion = z.output<typeof askedQuestion>;

export async function sealQuestion(
  exchange: Exchange,
  planId: string,
  lapseSeconds = Infinity,
): Promise<string> {
  const question: AskedQuestion = {
    id: randomUUID(),
    caller: await callerOf(exchange),
    planId,
    expiresAt: Date.now() + Math.min(ANSWER_TIMEOUT_MS, lapseSeconds * 1000),
  };
  return (await exchange.host.runtime.use(vaultService)).seal(question, PURPOSE);
}

/** Refuses a state that was altered, or was given to another caller. */
export async function openQuestion(exchange: Exchange, state: string): Promise<AskedQuestion> {
  const vault = await exchange.host.runtime.use(vaultService);
  let question: AskedQuestion;
  try {
    question = askedQuestion.parse(vault.open(state, PURPOSE));
  } catch {
    throw invalidState();
  }
  if (question.caller !== (await callerOf(exchange))) throw invalidState();
  return question;
}

/** True only once for a question, and only in time, so a repeated request repeats no change. */
export async function spendQuestion({ host }: Exchange, question: AskedQuestion): Promise<boolean> {
  if (question.expiresAt <= Date.now()) return false;
  const store = await host.runtime.use(storeService);
  await store.write((writer) =>
    writer
      .deleteFrom('leases')
      .where('name', 'like', `${LEASE_PREFIX}%`)
      .where('expires_at', '<=', Date.now())
      .execute(),
  );
  return takeLease(store, LEASE_PREFIX + question.id, randomUUID(), REMEMBERED_MS);
}

async function callerOf({ caller }: Exchange): Promise<string> {
  return `${caller.channel}:${(await caller.identify()).id}`;
}

function invalidState(): ProtocolError {
  const message = 'That requestState was not given to this caller. Call again without it.';
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}
