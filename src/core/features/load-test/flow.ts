// A flow is a scenario that captures values from replies. Each connection sends its requests in order.
import { randomBytes } from 'node:crypto';
import { invalid } from '../../util/errors.ts';
import type { Capture, ScenarioRequest } from './scenario.ts';

/** Where in a request a captured value lands, which decides how the script escapes it. */
export type ValuePlacement =
  'path' | 'form' | 'line' | 'cookie' | 'string' | 'json' | 'xml' | 'text';

/** A request is built before any reply exists, so it holds markers that the script replaces. */
export const MARKER_PREFIX = `x${randomBytes(8).toString('hex')}`;

/** A proxy chooses where to send a request by these. */
const ROUTING_HEADER =
  /^(host|forwarded|x-forwarded-(host|server|port|proto)|x-(original|rewrite)-url)$/i;

export class CapturedVariable {
  readonly name: string;
  readonly id: number;
  /** Filled in as the requests are built. A value must be fit for every one of them. */
  readonly placements = new Set<ValuePlacement>();

  constructor(name: string, id: number) {
    this.name = name;
    this.id = id;
  }

  marker(placement: ValuePlacement): string {
    this.placements.add(placement);
    return `${MARKER_PREFIX}${placement}${this.id}_`;
  }
}

export interface StepCapture extends Capture {
  variable: CapturedVariable;
}

/** The captures of each request. Two requests that capture one name share its variable. */
export function capturesOf(requests: ScenarioRequest[]): StepCapture[][] {
  const variables = new Map<string, CapturedVariable>();
  return requests.map(({ capture = {} }) =>
    Object.entries(capture).map(([name, source]) => {
      const variable = variables.get(name) ?? new CapturedVariable(name, variables.size + 1);
      variables.set(name, variable);
      return { ...source, variable };
    }),
  );
}

/** A marker that is a whole JSON value loses its quotes, so that a number stays a number. */
export function unquoteJsonMarkers(json: string): string {
  return json.replace(new RegExp(`"(${MARKER_PREFIX}json\\d+_)"`, 'g'), '$1');
}

export function checkNoCapturedRouting(headers: Record<string, string>): void {
  for (const [name, value] of Object.entries(headers)) {
    if (ROUTING_HEADER.test(name) && value.includes(MARKER_PREFIX)) {
      throw invalid(
        `The ${name} header cannot hold a captured value.`,
        'A reply may not choose where the load goes. Write the value in the scenario.',
      );
    }
  }
}
