// The names of the applications that a gateway recognises in traffic.
import { isRecentEnough } from '../../../tool/needs.ts';
import type { ConsoleApi } from '../../../unifi/api.ts';
import { text } from '../../../unifi/decode/fields.ts';
import { orElse } from '../../../util/errors.ts';

const PER_CATEGORY = 65_536;
const UNIDENTIFIED = 255;

/** For a console with no catalogue to ask. */
const CATEGORIES: Record<number, string> = {
  0: 'Instant messaging',
  1: 'Peer-to-peer',
  3: 'File sharing',
  4: 'Media streaming',
  5: 'Email',
  6: 'VoIP',
  7: 'Database',
  8: 'Online games',
  9: 'Network management',
  10: 'Remote access',
  11: 'Proxies and tunnels',
  13: 'Web',
  14: 'Security updates',
  17: 'Business tools',
  24: 'Social networks',
};

/** As in the official catalogue. All unidentified traffic shares one id. */
export function applicationId(category: number | null, application: number | null): number {
  const isKnown = category !== null && application !== null && category !== UNIDENTIFIED;
  return isKnown ? category * PER_CATEGORY + application : UNIDENTIFIED * PER_CATEGORY;
}

/** The catalogue is in the Integration API from Network 10, and has thousands of entries. */
export async function catalogueNames(api: ConsoleApi, ids: number[]): Promise<[unknown, string][]> {
  const found = await api.capabilities();
  if (ids.length === 0 || !found.integration || !isRecentEnough(found, { integration: '10' }))
    return [];
  const filter = `id.in(${ids.join(',')})`;
  const page = await orElse(api.integration().list('/v1/dpi/applications', {}, { filter }), null);
  return (page?.data ?? []).flatMap(({ id, name }) => {
    const known = text(name);
    return known === null ? [] : [[id, known]];
  });
}

/** For an application that no catalogue named: "Media streaming (id 262256)". */
export function describeApplication(id: number): string {
  const category = Math.floor(id / PER_CATEGORY);
  if (category === UNIDENTIFIED) return 'Unidentified';
  return `${CATEGORIES[category] ?? 'Application'} (id ${id})`;
}
