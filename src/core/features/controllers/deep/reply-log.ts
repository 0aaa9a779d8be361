// Collects the replies of a deep check, and sends each distinct request only once.
import type { ReadInspector, SentRead } from '../../../unifi/api.ts';
import { type HttpAnswer, parseReply } from '../../../unifi/failures.ts';
import { UnifiError } from '../../../util/errors.ts';

export interface LoggedReply {
  request: SentRead;
  answer: HttpAnswer;
}

/** Logins and the front page belong to no API, and a login holds credentials. */
const NOT_API = /^\/$|\/log(in|out)$/;

export class ReplyLog {
  readonly #replies = new Map<string, LoggedReply>();

  get replies(): LoggedReply[] {
    return [...this.#replies.values()];
  }

  /**
   * Many tools read the same list. Answering them from the log keeps within the connector's rate
   * limit, and lets a replay give each tool what it was given here.
   */
  readonly aroundRead: ReadInspector['aroundRead'] = async (request, send) => {
    if (request.streamed) throw new UnifiError('unsupported', 'It reads a file or a stream.');
    if (NOT_API.test(request.path)) return send();
    const key = JSON.stringify(request);
    const earlier = this.#replies.get(key)?.answer;
    const answer = earlier && !mayChange(earlier) ? earlier : await send();
    this.#replies.set(key, { request, answer });
    // Parsed again, since a tool may change what it is given.
    const { json, ...reply } = answer;
    return parseReply(reply);
  };
}

/** A login may be renewed, and a busy controller may recover. */
const mayChange = ({ status }: HttpAnswer) =>
  [401, 403, 408, 429].includes(status) || status >= 500;
