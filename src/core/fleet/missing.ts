// A site or console that disappears from a listing may have been deleted, or may be failing. Health
// shows it as missing until someone forgets it, and history keeps it after that.
import type { Writer } from '../platform/store/store.ts';
import { type Console, presentSites, type Site, type Target } from './model.ts';
import { saveConsole, saveSite } from './rows.ts';

/** What a view of the fleet holds: only what is listed, what is missing too, or even the forgotten. */
export type Inclusion = 'listed' | 'missing' | 'forgotten';

export function isListed({ console, site }: Target): boolean {
  return console?.present !== false && site?.present !== false;
}

export function isForgotten({ console, site }: Target): boolean {
  if (site) return site.forgotten;
  if (!console || console.present) return false;
  const sites = [...console.sites.values()];
  return sites.length > 0 ? sites.every(({ forgotten }) => forgotten) : console.forgotten;
}

export function includedSites(console: Console, inclusion: Inclusion): Site[] {
  if (inclusion === 'listed') return presentSites(console);
  return [...console.sites.values()].filter((site) => inclusion === 'forgotten' || !site.forgotten);
}

export function includesConsole(console: Console, inclusion: Inclusion): boolean {
  if (console.present) return true;
  // A console without facts was reached by its id alone, and has never been listed.
  if (inclusion === 'listed' || console.facts === null) return false;
  return inclusion === 'forgotten' || !isForgotten({ controller: console.controller, console });
}

export async function forget(writer: Writer, { console, site }: Target): Promise<void> {
  if (site) await saveSite(writer, { ...site, forgotten: true });
  else if (console) await saveConsole(writer, console, { forgotten: 1 });
}
