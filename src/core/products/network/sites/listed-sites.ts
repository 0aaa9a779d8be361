import type { ConsoleContext } from '../../../tool/context.ts';
import { classicSite } from '../../../unifi/decode/classic.ts';

/** Every site as the classic API lists it now, whatever the caller's labels. */
export async function listedSites({ api }: ConsoleContext) {
  const rows = await api.classic.rows({ path: '/api/self/sites' });
  return rows.flatMap((row) => {
    const site = classicSite(row);
    return site ? [{ ...site, builtIn: row.attr_no_delete === true }] : [];
  });
}

export type ListedSite = Awaited<ReturnType<typeof listedSites>>[number];
