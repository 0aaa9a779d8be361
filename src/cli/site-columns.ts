// How the monitoring commands name a site and a time.
import type { Column } from './render/view.ts';

export const siteColumn: Column<{ console: string | null; site: string | null }> = {
  header: 'SITE',
  // Every gateway's site is "Default", so the console's name says more.
  value: ({ console, site }) =>
    console && site === 'Default' ? console : [console, site].filter(Boolean).join(' / '),
};

/** "2026-03-01 09:30Z", which the commands take back as a time. */
export function formatMinute(iso: string): string {
  return `${iso.slice(0, 16).replace('T', ' ')}Z`;
}
