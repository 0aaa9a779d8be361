// The file that `doctor --record` saves. docs/simulator.md describes it, and how to replay it.
import { Readable } from 'node:stream';
import type { Controller } from '../../../fleet/model.ts';
import type { OutgoingFile } from '../../../tool/caller.ts';
import { type HttpAnswer, isHtml } from '../../../unifi/failures.ts';
import { Anonymiser } from './anonymiser.ts';
import type { LoggedReply } from './reply-log.ts';
import { routeOf } from './routes.ts';
import { bodyPlace } from './vocabulary.ts';

export function recordingOf(
  controller: Controller,
  replies: LoggedReply[],
  version: string,
): OutgoingFile {
  const anonymiser = new Anonymiser();
  const { apiKey, password } = controller.secrets();
  const [console] = controller.consoles.values();
  const recording = {
    format: 'unifi-recording/1',
    version,
    controller: {
      type: controller.type,
      platform: controller.type === 'local' ? console?.capabilities?.platform : undefined,
      auth: apiKey && password ? 'both' : apiKey ? 'key' : 'login',
      access: Boolean(controller.access),
    },
    replies: replies.map(({ request: { method, path, query, body }, answer }) => {
      const { api, collection } = routeOf(path);
      const anonymise = (value: unknown) => anonymiser.json(value, bodyPlace(api, collection));
      return {
        method,
        path: anonymiser.path(path),
        query: anonymise(query),
        sent: anonymise(body),
        status: answer.status,
        ...(answer.json === undefined
          ? { text: standIn(answer) }
          : { body: anonymise(answer.json) }),
      };
    }),
  };
  const text = `${JSON.stringify(recording, null, 1)}\n`;
  return { contentType: 'application/json', body: Readable.from([text]) };
}

/** Nothing is kept of a body that is not JSON, except whether it was a web page. */
const standIn = (answer: HttpAnswer) => (isHtml(answer) ? '<html></html>' : 'not JSON');
