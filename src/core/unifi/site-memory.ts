import type { DeviceRole } from './role.ts';
import type { LineHistory, WanNetwork } from './wan.ts';

/** What the light device lists leave out. */
interface RememberedDevice {
  role: DeviceRole;
  disabled: boolean;
  uplinkMacAddress?: unknown;
}

export interface SiteLayout {
  wans?: { readAt: number; networks: WanNetwork[] };
  roles?: { readAt: number; byMac: Record<string, RememberedDevice> };
}

/** What earlier checks learned of a site. A check replaces the parts of `layout` that it reads. */
export interface SiteMemory {
  layout: SiteLayout;
  lines: LineHistory;
}
