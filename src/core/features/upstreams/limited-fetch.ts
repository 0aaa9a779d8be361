// Holds an HTTP server to the same size of message as a child process. The SDK would buffer any size.
import { isObject } from '../../util/values.ts';
import { MOST_BYTES } from './message-reader.ts';

const EVENT_END = /\n\r?\n|\r\r/;

/** `onTooLarge` gets the id of the request that was being answered, if the reply belongs to one. */
export function limitedFetch(onTooLarge: (requestId: number | undefined) => void) {
  return async (url: string | URL, init?: RequestInit): Promise<Response> => {
    const response = await fetch(url, init);
    if (!response.body) return response;
    const type = response.headers.get('content-type') ?? '';
    const measure = messageMeter(response.ok && /^text\/event-stream/i.test(type));
    const limit = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        if (measure(chunk) <= MOST_BYTES) {
          stream.enqueue(chunk);
          return;
        }
        onTooLarge(requestIdOf(init));
        // This also cancels the download.
        stream.terminate();
      },
    });
    return new Response(response.body.pipeThrough(limit), response);
  };
}

/** Gives the size of the longest message so far in each chunk. A stream has one in each event. */
function messageMeter(isEventStream: boolean): (chunk: Uint8Array) => number {
  let bytes = 0;
  // An event's end may be split between two chunks.
  let tail = '';
  return (chunk) => {
    if (!isEventStream) return (bytes += chunk.length);
    const text = tail + Buffer.from(chunk).toString('latin1');
    const [first = '', ...later] = text.split(EVENT_END);
    const longest = bytes + first.length - tail.length;
    bytes = later.at(-1)?.length ?? longest;
    tail = text.slice(-2);
    return longest;
  };
}

function requestIdOf(init: RequestInit | undefined): number | undefined {
  const message: unknown = typeof init?.body === 'string' ? JSON.parse(init.body) : undefined;
  const isRequest = isObject(message) && 'method' in message;
  return isRequest && typeof message.id === 'number' ? message.id : undefined;
}
