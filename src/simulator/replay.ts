// Serves a file that `unifi doctor --record` saved, as a controller named `recorded`.
import { isDeepStrictEqual } from 'node:util';
import { json } from './server/messages.ts';
import type { LoggedRequest } from './server/traffic.ts';
import { type Simulator, startSimulator } from './simulator.ts';
import type { FleetSpec } from './state/spec.ts';

interface RecordedReply {
  method: string;
  path: string;
  query?: Record<string, unknown>;
  /** The request's body. */
  sent?: Record<string, unknown>;
  status: number;
  body?: unknown;
  /** In place of a body that was not JSON. */
  text?: string;
}

interface Recording {
  format: string;
  controller: {
    type: 'local' | 'cloud';
    platform?: 'unifi-os' | 'self-hosted';
    auth: 'key' | 'login' | 'both';
    access: boolean;
  };
  replies: RecordedReply[];
}

const FORMAT = 'unifi-recording/1';
const NAME = 'recorded';
/** A recording has no logins and no front page, so the simulator's own serve. */
const SIMULATED = /^\/(manage|api\/system)?$|\/log(in|out)$/;

export async function startReplay({ format, controller, replies }: Recording): Promise<Simulator> {
  if (format !== FORMAT) throw new Error(`This is not a recording in the format ${FORMAT}`);
  const simulator = await startSimulator(specOf(controller));
  simulator.transform((simulated, request) => {
    const recorded = closestTo(request, replies);
    if (recorded) return json(recorded.text ?? recorded.body, recorded.status);
    if (SIMULATED.test(request.path)) return simulated;
    return json({ message: 'The recording has no reply to this request' }, 404);
  });
  return simulator;
}

function specOf({
  type,
  platform: kind = 'unifi-os',
  auth,
  access,
}: Recording['controller']): FleetSpec {
  if (type === 'cloud') return { accounts: [{ name: NAME }] };
  const applications = access ? ['network', 'access'] : ['network'];
  return { consoles: [{ name: NAME, kind, auth, applications }] };
}

/** Times in a request differ from run to run, so the reply whose request is most alike wins. */
function closestTo(request: LoggedRequest, replies: RecordedReply[]): RecordedReply | undefined {
  const asked = parametersOf(request.query, request.body);
  const differences = ({ query, sent }: RecordedReply) => {
    const recorded = parametersOf(query, sent);
    const names = Object.keys({ ...asked, ...recorded });
    return names.filter((name) => !isDeepStrictEqual(asked[name], recorded[name])).length;
  };
  const path = decodeURIComponent(request.path);
  return replies
    .filter((reply) => reply.method === request.method && decodeURIComponent(reply.path) === path)
    .sort((one, other) => differences(one) - differences(other))[0];
}

/** A query's values are compared as the text that is sent. */
function parametersOf(query: object = {}, body: unknown): Record<string, unknown> {
  const texts = Object.entries(query).map(([name, value]) => [name, String(value)] as const);
  return { ...Object.fromEntries(texts), ...(typeof body === 'object' && body) };
}
