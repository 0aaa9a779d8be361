import { slot } from './slot.ts';
import type { Owner, Site } from './types.ts';

type Row = Record<string, unknown>;

/** What has been written to each key of a site's or a controller's settings. */
export const settingsOf = slot<Owner, Record<string, Row>>('settings', () => ({}));

/** The ports that clients ask for. They are open only while UPnP is on. */
export const upnpLeasesOf = slot<Site, Row[]>('upnp-leases', () => []);
