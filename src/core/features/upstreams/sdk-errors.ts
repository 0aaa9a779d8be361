// What each error from the MCP SDK says about the server, and about the call.
import { ProtocolError, SdkError, SdkErrorCode, SdkHttpError } from '@modelcontextprotocol/client';
import { $ZodError } from 'zod/v4/core';
import { type ErrorCode, hasCode, messageOf } from '../../util/errors.ts';
import { isObject } from '../../util/values.ts';

/**
 * Statuses with which a server rejects a request without processing it, such as for an expired
 * session.
 */
const REJECTED_UNPROCESSED = [400, 401, 403, 404, 405, 429];
const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];

export function diagnose(error: unknown, limitMs: number): [ErrorCode, string] {
  if (timedOut(error)) return ['timeout', `It gave no answer in ${limitMs / 1000} s`];
  if (
    error instanceof $ZodError ||
    error instanceof SyntaxError ||
    hasSdkCode(error, SdkErrorCode.InvalidResult, SdkErrorCode.UnsupportedResultType)
  ) {
    return ['bad_response', 'Its answer is not valid MCP'];
  }
  if (error instanceof SdkHttpError && [401, 403].includes(error.status)) {
    return ['auth', `It refused our credentials (HTTP ${error.status})`];
  }
  if (isObject(error) && error.code === 'ENOENT') {
    return ['unreachable', `The program ${String(error.path)} was not found`];
  }
  // fetch says only "fetch failed", and keeps the reason in `cause`.
  return ['unreachable', messageOf((error instanceof TypeError && error.cause) || error)];
}

export function timedOut(error: unknown): boolean {
  return hasCode(error, 'timeout') || hasSdkCode(error, SdkErrorCode.RequestTimeout);
}

export function neverArrived(error: unknown): boolean {
  if (error instanceof SdkHttpError) return REJECTED_UNPROCESSED.includes(error.status);
  const cause = error instanceof TypeError ? error.cause : undefined;
  return isObject(cause) && NEVER_CONNECTED.includes(String(cause.code));
}

/** How a server that speaks only 2026-07-28 or later may answer `initialize`. */
export function handshakeRefused(error: unknown): boolean {
  if (error instanceof SdkHttpError) return [400, 404].includes(error.status);
  return error instanceof ProtocolError;
}

/** The tool answered with a question, which the gateway has nobody to pass on to. */
export function needsInput(error: unknown): boolean {
  const { CapabilityNotSupported, InputRequiredRoundsExceeded } = SdkErrorCode;
  return hasSdkCode(error, CapabilityNotSupported, InputRequiredRoundsExceeded);
}

function hasSdkCode(error: unknown, ...codes: SdkErrorCode[]): boolean {
  return error instanceof SdkError && codes.includes(error.code);
}
