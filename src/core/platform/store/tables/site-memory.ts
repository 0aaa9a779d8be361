import type { PlaceKey } from './history.ts';

export interface SiteMemoryTables {
  /** A site's WAN priorities and device roles. They can be read again from its controller. */
  site_layouts: PlaceKey & {
    /** JSON of `SiteLayout`. */
    layout: string;
  };
  /** Each line that has been seen to work, or has been retired. A gateway forgets when it restarts. */
  wan_lines: PlaceKey & {
    /** The gateway's port: `WAN`, `WAN2` and so on. */
    port: string;
    retired: number;
  };
}
