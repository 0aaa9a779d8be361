import inquirer from 'inquirer';
import pLimit from 'p-limit';
import { formatFingerprint } from '../core/platform/http/address.ts';
import type { Certificate } from '../core/platform/http/certificate.ts';
import type { Preview } from '../core/tool/plan.ts';
import { interrupted } from '../core/util/errors.ts';
import { describePlan } from './plan.ts';
import { formatValue } from './render/format.ts';
import { safe } from './render/safe.ts';
import { say, screenOf } from './terminal.ts';

const prompt = inquirer.createPromptModule({ output: process.stderr });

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
  return (await prompt<{ answer: string }>([question])).answer.trim();
}

export async function askSecret(message: string): Promise<string> {
  const question = { type: 'password', name: 'answer', message, mask: '*' } as const;
  return (await prompt<{ answer: string }>([question])).answer;
}

/** Logins run side by side, and a terminal holds one question at a time. */
const inTurn = pLimit(1);

export function askCode(message: string, signal: AbortSignal): Promise<string> {
  const question = { type: 'password', name: 'answer', message: safe(message), mask: '*' } as const;
  const ask = inquirer.createPromptModule({ output: process.stderr, signal });
  return inTurn(async () => {
    signal.throwIfAborted();
    const { answer } = await ask<{ answer: string }>([question]).catch(() => {
      signal.throwIfAborted();
      throw interrupted();
    });
    return answer;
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
  return (await prompt<{ answer: boolean }>([question])).answer;
}

export async function askChoice(message: string, choices: Record<string, string>): Promise<string> {
  const listed = Object.entries(choices).map(([value, name]) => ({ value, name }));
  const question = { type: 'select', name: 'answer', message, choices: listed } as const;
  return (await prompt<{ answer: string }>([question])).answer;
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
  const matches = (await prompt<{ answer: string }>([question])).answer.trim() === name;
  if (!matches) await say(`That is not "${name}".`);
  return matches;
}
