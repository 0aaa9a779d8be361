import { getSystemErrorMap } from 'node:util';

export const EXIT = {
  ok: 0,
  failed: 1,
  usage: 2,
  partial: 3,
  notPermitted: 4,
  checkFailed: 5,
  interrupted: 130,
} as const;

/** Every error code, with the exit code that it ends a command with. Scripts depend on both. */
export const ERROR_CODES = {
  invalid_input: EXIT.usage,
  invalid_setting: EXIT.usage,
  limit_exceeded: EXIT.usage,
  not_found: EXIT.usage,
  ambiguous: EXIT.usage,
  unknown_tool: EXIT.usage,
  confirmation_required: EXIT.usage,
  declined: EXIT.usage,

  auth: EXIT.notPermitted,
  certificate: EXIT.notPermitted,
  forbidden: EXIT.notPermitted,
  read_only: EXIT.notPermitted,
  local_only: EXIT.notPermitted,
  approval_required: EXIT.notPermitted,
  credential_key: EXIT.notPermitted,

  unreachable: EXIT.failed,
  timeout: EXIT.failed,
  deadline: EXIT.failed,
  unavailable: EXIT.failed,
  console_offline: EXIT.failed,
  rate_limited: EXIT.failed,
  bad_response: EXIT.failed,
  api_error: EXIT.failed,
  unsupported: EXIT.failed,
  conflict: EXIT.failed,
  plan_changed: EXIT.failed,
  store_error: EXIT.failed,
  file_error: EXIT.failed,
  audit_unavailable: EXIT.failed,
  internal: EXIT.failed,

  interrupted: EXIT.interrupted,
} as const;

export type ErrorCode = keyof typeof ERROR_CODES;

export interface ErrorOptions {
  /** What to do next. */
  hint?: string;
  /** Extra fields for the JSON form, such as a plan or the candidates of a tie. */
  details?: Record<string, unknown>;
  /** The HTTP status, where a controller's reply caused the error. */
  status?: number;
  cause?: unknown;
}

/** A failure that a user can read: what is wrong, where, and what to do next. */
export class UnifiError extends Error {
  readonly code: ErrorCode;
  readonly hint: string | undefined;
  readonly details: Record<string, unknown> | undefined;
  readonly status: number | undefined;

  constructor(code: ErrorCode, message: string, options: ErrorOptions = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.hint = options.hint;
    this.details = options.details;
    this.status = options.status;
  }

  get exitCode(): number {
    return ERROR_CODES[this.code];
  }

  toJSON() {
    return { code: this.code, message: this.message, hint: this.hint ?? null, ...this.details };
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is UnifiError {
  return error instanceof UnifiError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Why a file could not be used, without the code, call and path that Node adds. */
export function fileProblem(error: unknown): string {
  const { errno = 0 } = Object(error) as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
}

export function toUnifiError(error: unknown): UnifiError {
  if (error instanceof UnifiError) return error;
  if (error instanceof Error && error.name === 'AbortError') {
    return error.cause instanceof UnifiError ? error.cause : interrupted();
  }
  if (error instanceof Error && 'syscall' in error && ('path' in error || isDiskFull(error))) {
    return new UnifiError('file_error', error.message, {
      hint: 'Check the path, its permissions and the free space on that disk.',
      cause: error,
    });
  }
  return new UnifiError('internal', messageOf(error), {
    hint: 'This is a fault in unifi. Run again with UNIFI_DEBUG=1 and report what it prints.',
    cause: error,
  });
}

/** A write to an open file fails without a path. */
function isDiskFull(error: Error): boolean {
  return 'code' in error && ['ENOSPC', 'EDQUOT', 'EFBIG'].some((code) => code === error.code);
}

export function interrupted(): UnifiError {
  return new UnifiError('interrupted', 'Interrupted.');
}

export function invalid(message: string, hint: string): UnifiError {
  return new UnifiError('invalid_input', message, { hint });
}

/** Falls back on failure, for optional reads such as a name to show beside an id. */
export function orElse<T, Fallback>(
  reading: Promise<T>,
  fallback: Fallback,
): Promise<T | Fallback> {
  return reading.catch((error: unknown) => {
    if (error instanceof UnifiError && error.code !== 'interrupted') return fallback;
    throw error;
  });
}
