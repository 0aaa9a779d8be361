// Splits a child's output into messages. The SDK's reader gives up on the whole stream at one line
// that is too long. This one skips that line, and fails only the request that it answers.
import {
  deserializeMessage,
  type JSONRPCMessage,
  ProtocolErrorCode,
} from '@modelcontextprotocol/client';

const MOST_MEGABYTES = 10;
export const MOST_BYTES = MOST_MEGABYTES * 1024 * 1024;
/** A banner or some logging is tolerated. A flood of it would starve all other work. */
const MOST_STRAY_LINES = 1000;
const NEWLINE = 0x0a;

/** A response's id is before or after its result, and so at one end of the line. */
const END_BYTES = 200;
const LEADING_ID =
  /^\s*\{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"id"\s*:\s*(\d+)(?!\d|\s*,\s*"method")/;
const TRAILING_ID = /"id"\s*:\s*(\d+)\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?\}\s*$/;

/** The `data` of the error that stands in for a skipped response. It is compared by identity. */
export const TOO_LARGE = { reason: `larger than the limit of ${MOST_MEGABYTES} MB` };

export class MessageReader {
  /** The line so far. Past the limit, only its two ends. */
  #parts: Buffer[] = [];
  #bytes = 0;
  #strayLines = 0;

  *read(chunk: Buffer): Generator<JSONRPCMessage> {
    let from = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, from)) {
      this.#append(chunk.subarray(from, end));
      from = end + 1;
      const message = this.#takeLine();
      this.#strayLines = message ? 0 : this.#strayLines + 1;
      if (message) yield message;
      if (this.#strayLines >= MOST_STRAY_LINES) {
        throw new Error(`${MOST_STRAY_LINES} lines in a row were no message`);
      }
    }
    this.#append(chunk.subarray(from));
  }

  #append(part: Buffer): void {
    this.#parts.push(part);
    this.#bytes += part.length;
    if (this.#bytes <= MOST_BYTES) return;
    const kept = Buffer.concat(this.#parts);
    this.#parts = [Buffer.concat([kept.subarray(0, END_BYTES), kept.subarray(-END_BYTES)])];
  }

  #takeLine(): JSONRPCMessage | undefined {
    const line = Buffer.concat(this.#parts).toString();
    const skipped = this.#bytes > MOST_BYTES;
    this.#parts = [];
    this.#bytes = 0;
    if (skipped) return errorInPlaceOf(line);
    try {
      return deserializeMessage(line);
    } catch {
      return undefined;
    }
  }
}

function errorInPlaceOf(ends: string): JSONRPCMessage | undefined {
  const [, id] = LEADING_ID.exec(ends) ?? TRAILING_ID.exec(ends) ?? [];
  return id === undefined ? undefined : tooLargeError(Number(id));
}

export function tooLargeError(id: number): JSONRPCMessage {
  const message = `Its answer is ${TOO_LARGE.reason}`;
  const error = { code: ProtocolErrorCode.InternalError, message, data: TOO_LARGE };
  return { jsonrpc: '2.0', id, error };
}
