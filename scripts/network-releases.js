// The releases of UniFi Network that changed its Integration API, and the spec that describes each.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** 10.1.68 differs from 10.1.78 in two ways: no device can be removed, and one field's name. */
function before10_1_78(spec) {
  const removal = Object.keys(spec.paths).find((path) => /\/devices\/\{\w+\}$/.test(path));
  delete spec.paths[removal].delete;
  for (const schema of Object.values(spec.components.schemas)) {
    if (!schema.properties?.trafficFilter) continue;
    const { zoneId, ...others } = schema.properties;
    schema.properties = { firewallZoneId: zoneId, ...others };
    schema.required = schema.required.map((name) => (name === 'zoneId' ? 'firewallZoneId' : name));
  }
}

/** Oldest first. A spec is of some later patch than `since`, and holds until the next release. */
const RELEASES = [
  { since: '9', file: 'network-versions/9.0.99' },
  { since: '9.1', file: 'network-versions/9.1.120' },
  { since: '9.5', file: 'network-9' },
  { since: '10', file: 'network-versions/10.0.162' },
  { since: '10.1.68', file: 'network-versions/10.1.89', amend: before10_1_78 },
  { since: '10.1.78', file: 'network-versions/10.1.89' },
  { since: '10.2.78', file: 'network-versions/10.2.105' },
  { since: '10.3.47', file: 'network-versions/10.3.58' },
  { since: '10.4.46', file: 'network-versions/10.4.57' },
  { since: '10.5', file: 'network' },
];

/** Each release as `{ since, spec }`, from the folder that holds network.json. */
export const readReleases = (folder) =>
  RELEASES.map(({ since, file, amend }) => {
    const spec = JSON.parse(readFileSync(join(folder, `${file}.json`), 'utf8'));
    amend?.(spec);
    return { since, spec };
  });
