// The one-time code that a login may be challenged for: from a stored TOTP secret, or a person.
import { hash } from 'node:crypto';
import { sleep } from '../platform/http/waiting.ts';
import { UnifiError } from '../util/errors.ts';
import { MINUTE_MS } from '../util/time.ts';
import type { LoginStore, Platform } from './api.ts';
import { object, text } from './decode/fields.ts';
import { type HttpAnswer, vendorError } from './failures.ts';
import type { Link } from './link.ts';

/** Asks the person at the terminal. `signal` takes the question away again. */
export type CodePrompt = (question: string, signal: AbortSignal) => Promise<string>;

const POLL_MS = 250;
/** For how long a controller may accept a typed code, allowing for its clock. */
const TYPED_CODE_MS = 1.5 * MINUTE_MS;

export const wantsCode = (answer: HttpAnswer) =>
  answer.status === 499 || /MFA_AUTH_REQUIRED|2fa/i.test(vendorError(answer).code ?? '');

/** What to add to the login request that was challenged. */
export function answerTo(challenge: HttpAnswer, platform: Platform, code: string) {
  const cookie = text(object(object(challenge.json).data).mfaCookie);
  const headers: Record<string, string> = cookie ? { cookie } : {};
  return { headers, fields: platform === 'unifi-os' ? { token: code } : { ubic_2fa_token: code } };
}

/** A code that no process on this store has sent. If the current one has been, the next is awaited. */
export async function generatedCode(stored: string, link: Link, store: LoginStore) {
  const totp = await parseSecret(stored, link);
  const periodMs = totp.period * 1000;
  const name = hash('sha256', totp.secret.base32);
  const deadline = Date.now() + 2 * periodMs + 2000;
  for (let now = Date.now(); now < deadline; now = Date.now()) {
    const remaining = periodMs - (now % periodMs);
    const claimed = await store.claimCode(name, remaining);
    // A claim that was granted after its period ended says nothing of that period's code.
    if (claimed && Date.now() < now + remaining) return totp.generate({ timestamp: now });
    await sleep(POLL_MS, link.scope.signal);
  }
  throw new UnifiError(
    'rate_limited',
    `${link.title}: other logins are using this account's codes.`,
    {
      hint: 'Each code serves one login. Try again shortly, or give each controller a local admin.',
    },
  );
}

async function parseSecret(stored: string, { title, connection }: Link) {
  const { TOTP, URI } = await import('otpauth');
  try {
    const totp = /^otpauth:/i.test(stored) ? URI.parse(stored) : new TOTP({ secret: stored });
    if (totp instanceof TOTP) return totp;
  } catch {
    // The library's message may quote the secret.
  }
  throw new UnifiError('auth', `${title}: the stored TOTP secret cannot be read.`, {
    hint: `Store it again, with \`unifi controller update ${connection.name} --totp-secret-file FILE\`.`,
  });
}

export async function typedCode(ask: CodePrompt, link: Link, store: LoginStore) {
  const { username = '' } = link.credential;
  let question = `Code for ${username} at ${link.title}:`;
  for (;;) {
    const code = (await ask(question, link.scope.signal)).replace(/\s/g, '');
    if (await store.claimCode(hash('sha256', `${username} ${code}`), TYPED_CODE_MS)) return code;
    question = `That code has been used. The next one for ${link.title}:`;
  }
}
