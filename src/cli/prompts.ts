import inquirer, { type DistinctQuestion } from 'inquirer';
import pLimit from 'p-limit';
import { formatFingerprint } from '../core/platform/http/address.ts';
import type { Certificate } from '../core/platform/http/certificate.ts';
import type { Preview } from '../core/tool/plan.ts';
import { interrupted } from '../core/util/errors.ts';
import { describePlan } from './plan.ts';
import { formatValue } from './render/format.ts';
import { safe } from './render/safe.ts';
import { say, screenOf } from './terminal.ts';

const STOP_SIGNALS = ['SIGTERM', 'SIGHUP'];

type Question = { name: 'answer' } & DistinctQuestion;

/** Ctrl-C, a signal to stop, or `signal` ends the question as an interruption. */
async function prompt<Answer>(question: Question, signal?: AbortSignal): Promise<Answer> {
  const stopped = new AbortController();
  const stop = () => stopped.abort();
  for (const name of STOP_SIGNALS) process.on(name, stop);
  const ask = inquirer.createPromptModule({
    output: process.stderr,
    signal: signal ? AbortSignal.any([signal, stopped.signal]) : stopped.signal,
  });
  try {
    return (await ask([question])).answer as Answer;
  } catch (error) {
    signal?.throwIfAborted();
    const isCancelled = error instanceof Error && /^(Exit|Abort)PromptError$/.test(error.name);
    throw isCancelled ? interrupted() : error;
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, stop);
  }
}

/** inquirer marks any answer with a green tick, which after a refusal would look like success. */
const NO_TICK = { prefix: '?' };

export async function askText(message: string, initial?: string): Promise<string> {
  const question = {
    type: 'input',
    name: 'answer',
    message,
    default: initial,
    required: true,
  } as const;
  return (await prompt<string>(question)).trim();
}

export async function askSecret(message: string): Promise<string> {
  const question = { type: 'password', name: 'answer', message, mask: '*' } as const;
  return prompt<string>(question);
}

/** Logins run side by side, and a terminal holds one question at a time. */
const inTurn = pLimit(1);

export function askCode(message: string, signal: AbortSignal): Promise<string> {
  const question = { type: 'password', name: 'answer', message: safe(message), mask: '*' } as const;
  return inTurn(() => {
    signal.throwIfAborted();
    return prompt<string>(question, signal);
  });
}

async function askYesNo(message: string): Promise<boolean> {
  const question = {
    type: 'confirm',
    name: 'answer',
    message,
    default: false,
    theme: NO_TICK,
  } as const;
  return prompt<boolean>(question);
}

export async function askChoice(message: string, choices: Record<string, string>): Promise<string> {
  const listed = Object.entries(choices).map(([value, name]) => ({ value, name }));
  const question = { type: 'select', name: 'answer', message, choices: listed } as const;
  return prompt<string>(question);
}

export async function askToTrust(url: string, certificate: Certificate): Promise<boolean> {
  const { subject, validTo, fingerprint } = certificate;
  const expiry = formatValue(validTo).slice(0, 10);
  await say(safe(`${url} presents a certificate for ${subject}, valid until ${expiry}.`));
  await say(`SHA-256 ${formatFingerprint(fingerprint)}`);
  return askYesNo('Trust this certificate?');
}

/** Shows the plan and asks. With `typed`, the answer is the name of what it acts on. */
export async function confirmPlan(
  preview: Preview,
  typed: boolean,
  showsRequests = false,
): Promise<boolean> {
  await say(`${describePlan(preview, screenOf(process.stderr), showsRequests)}\n`);
  if (!typed) return askYesNo('Apply this?');
  const name = safe(preview.target.name ?? `${preview.changes.length} changes`);
  const message = `Type "${name}" to confirm:`;
  const question = {
    type: 'input',
    name: 'answer',
    message,
    required: true,
    theme: NO_TICK,
  } as const;
  const matches = (await prompt<string>(question)).trim() === name;
  if (!matches) await say(`That is not "${name}".`);
  return matches;
}
