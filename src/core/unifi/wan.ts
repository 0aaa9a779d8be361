import type { SiteStatus } from './model.ts';

export type WanState = 'up' | 'backup' | 'down';

export function wanStateOf({
  wanUp,
  uplinks,
}: Pick<SiteStatus, 'wanUp' | 'uplinks'>): WanState | null {
  const [primary, ...others] = uplinks;
  if (wanUp === false) return 'down';
  if (primary?.up === false && others.some((uplink) => uplink.up)) return 'backup';
  return wanUp ? 'up' : null;
}
