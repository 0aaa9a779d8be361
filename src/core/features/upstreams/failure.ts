import { type ErrorCode, UnifiError } from '../../util/errors.ts';

/** A server gave no answer. A tool's own error is an answer, and never one of these. */
export class ServerFailure extends UnifiError {
  /** False only where the call is known not to have reached the tool. */
  readonly mayHaveArrived: boolean;

  constructor(code: ErrorCode, message: string, mayHaveArrived: boolean) {
    super(code, message, {
      hint: 'See `unifi mcp upstream list`. Once it is fixed, run `unifi mcp upstream refresh`.',
    });
    this.mayHaveArrived = mayHaveArrived;
  }
}

/** A server's answer was larger than we accept. This does not count as a failure of the server. */
export class AnswerRefused extends UnifiError {
  constructor(message: string) {
    super('limit_exceeded', message, { hint: 'Ask the tool for less, such as part of a file.' });
  }
}
