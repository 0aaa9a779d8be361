import { hash, randomBytes } from 'node:crypto';
import { REDACTED } from '../util/redact.ts';

export function newToken(): string {
  return `umcp_${randomBytes(32).toString('base64url')}`;
}

export function digestOf(token: string): string {
  return hash('sha256', token);
}

/** For text in which someone may have pasted a token where its name belongs. */
export function withoutTokens(text: string): string {
  return text.replace(/umcp_[\w-]{43}/g, REDACTED);
}
