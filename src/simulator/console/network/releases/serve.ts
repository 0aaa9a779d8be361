// Holds each request to the spec of the console's own release, and answers as that release would.
import { Refusal, type Reply, type Request } from '../../../server/messages.ts';
import { atLeast } from '../../../state/facts.ts';
import { RELEASES } from './derived.ts';
import type { Release } from './schema.ts';
import { translate } from './translate.ts';
import { validate } from './validate.ts';

const NEWEST = RELEASES.at(-1);
/** From here on there is no spec, so a property that the newest one lacks may yet be real. */
const UNSPECIFIED = '10.6';

/** A literal segment wins over a parameter. */
const PATHS = [...new Set(Object.keys(NEWEST?.operations ?? {}).map((key) => key.split(' ')[1]))]
  .map((path = '') => ({ path, pattern: new RegExp(`^${path.replaceAll('*', '[^/]+')}$`) }))
  .sort((a, b) => a.path.split('*').length - b.path.split('*').length);

const releases = new Map<string, Release | undefined>();

function releaseOf(version: string): Release | undefined {
  if (!releases.has(version)) {
    releases.set(
      version,
      RELEASES.findLast(({ since }) => atLeast(version, since)),
    );
  }
  return releases.get(version);
}

/** `path` is the request's own, below the API's base. */
export function serveAsRelease(
  version: string,
  path: string,
  request: Request,
  dispatch: (request: Request) => Reply,
): Reply {
  const template = PATHS.find(({ pattern }) => pattern.test(path))?.path;
  const key = `${request.method} ${template}`;
  const operations = releaseOf(version)?.operations ?? {};
  const [own, newest] = [operations[key], NEWEST?.operations[key]];
  if (!own || !newest) {
    throw Object.keys(operations).some((other) => other.endsWith(` ${template}`))
      ? new Refusal(405, `Method ${request.method} is not supported`)
      : new Refusal(404, `No endpoint ${request.method} ${request.path}`);
  }
  for (const name of request.query.keys()) {
    if (!own.query.includes(name)) throw new Refusal(400, `Unknown parameter ${name}`);
  }
  validate(own.body, request.body, atLeast(version, UNSPECIFIED));
  const reply = dispatch({ ...request, body: translate(request.body, own.body, newest.body) });
  return { ...reply, body: translate(reply.body, newest.reply, own.reply) };
}
