// Which API a path belongs to, and the path with its ids left out.
import { type ApiName, isKnownSegment } from './vocabulary.ts';

const CONNECTOR_PREFIX = /^\/v1\/connector\/consoles\/[^/]+/;
const API_PATTERNS: [ApiName, RegExp][] = [
  ['access', /^\/api\/v1\/developer\//],
  ['protect', /^(\/proxy)?\/protect\//],
  ['cloud', /^(\/proxy)?\/innerspace\/|^\/(v1|ea)\//],
  ['network', /^(\/proxy)?(\/network)?\/integration\//],
];

export interface ApiRoute {
  api: ApiName;
  /** Such as `/proxy/network/api/s/{id}/stat/device`. It is the same on every console and site. */
  template: string;
  /** The last fixed segment, which names what the reply's rows are. */
  collection: string;
}

export function routeOf(path: string): ApiRoute {
  const onConsole = path.replace(CONNECTOR_PREFIX, '');
  const template = mapVariableSegments(onConsole, () => '{id}');
  return {
    api: API_PATTERNS.find(([, pattern]) => pattern.test(onConsole))?.[0] ?? 'classic',
    template,
    collection: template.split('/').findLast((segment) => segment !== '{id}') ?? '',
  };
}

/** Replaces each segment that is not a fixed part of some API's paths. */
export function mapVariableSegments(path: string, replace: (segment: string) => string): string {
  const segments = path.split('/');
  // A site's short name can be any word, including one that paths use.
  const isSiteName = (index: number) => ['s', 'site'].includes(segments[index - 1] ?? '');
  return segments
    .map((segment, index) =>
      segment === '' || (isKnownSegment(segment) && !isSiteName(index))
        ? segment
        : replace(segment),
    )
    .join('/');
}
