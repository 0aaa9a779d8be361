// Decides whether two routes lead to one machine, from what each reports about the running machine.
import { isDeepStrictEqual } from 'node:util';
import type { Boot } from '../unifi/model.ts';
import { type Console, isDirect, type MachineEvidence, presentSites } from './model.ts';

/** Uptime is in whole seconds, and its reply takes time to arrive. */
const START_TOLERANCE_MS = 5000;
/** A route that is down keeps its match through this many restarts seen by the other route. */
const BOOTS_KEPT = 32;

export const NO_EVIDENCE: MachineEvidence = { mac: null, boots: [], host: null, checkedAt: 0 };

const macOf = ({ facts, machine }: Console) => facts?.mac ?? machine?.mac ?? null;
const bootsOf = ({ machine }: Console) => machine?.boots ?? [];
const startedTogether = (one: Boot, other: Boot) =>
  Math.abs(one.startedAt - other.startedAt) <= START_TOLERANCE_MS;

/** The machine's own MAC and cloud host id, where this route has shown them. */
export function machineIds(console: Console): string[] {
  const { host } = console.machine ?? NO_EVIDENCE;
  const matched = host?.disputedSince === null ? host.id : null;
  return [macOf(console), isDirect(console) ? matched : console.id].filter((id) => id !== null);
}

/** Routes to one machine share at least one of these. Sharing a site id proves nothing by itself. */
export function lookupKeys(console: Console): string[] {
  const sites = bootsOf(console).length > 0 ? presentSites(console) : [];
  return [...machineIds(console), ...sites.flatMap(({ legacyId }) => legacyId ?? [])];
}

/** For two routes that share a lookup key. */
export function isSameMachine(one: Console, other: Console): boolean {
  const ids = machineIds(other);
  return (
    machineIds(one).some((id) => ids.includes(id)) ||
    bootsOf(one).some((boot) => bootsOf(other).some((theirs) => startedTogether(boot, theirs)))
  );
}

/** Takes precedence over any evidence that the machines are the same. */
export function areDifferentMachines(one: Console, other: Console): boolean {
  if (!isDirect(one) && !isDirect(other)) return one.id !== other.id;
  const [mac, otherMac] = [macOf(one), macOf(other)];
  if (mac !== null && otherMac !== null && mac !== otherMac) return true;
  return isDirect(one) && isDirect(other) && (bootsDiffer(one, other) || sitesDiffer(one, other));
}

/**
 * Different start times read at the same moment mean two machines. Read at different moments, they
 * may mean a restart.
 */
function bootsDiffer(one: Console, other: Console): boolean {
  const [first, second] = [bootsOf(one).at(-1), bootsOf(other).at(-1)];
  if (!first || !second) return false;
  const overlap = first.startedAt < second.seenAt && second.startedAt < first.seenAt;
  return (
    (overlap && !startedTogether(first, second)) ||
    !isDeepStrictEqual(first.addresses, second.addresses)
  );
}

function sitesDiffer(one: Console, other: Console): boolean {
  return presentSites(one).some((site) => {
    const namesake = other.sites.get(site.shortName);
    return (['uuid', 'legacyId'] as const).some(
      (id) => site[id] && namesake?.[id] && site[id] !== namesake[id],
    );
  });
}

/** Oldest first. */
export function withBoot(boots: Boot[], boot: Boot): Boot[] {
  const last = boots.at(-1);
  return last && startedTogether(last, boot)
    ? [...boots.slice(0, -1), { ...boot, startedAt: last.startedAt }]
    : [...boots, boot].slice(-BOOTS_KEPT);
}
