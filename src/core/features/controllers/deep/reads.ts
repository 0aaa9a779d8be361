// Chooses the reads of a deep check from the catalogue, and finds arguments for them.
import { catalogue } from '../../../tool/catalogue.ts';
import type { TargetKind, ToolEntry } from '../../../tool/entry.ts';
import type { JsonObject } from '../../../util/values.ts';

/** The arguments whose name does not say which list they come from. */
const LISTS_BY_ARGUMENT: Record<string, string> = {
  from: 'list_firewall_zones',
  to: 'list_firewall_zones',
};

/** The reads that are aimed at this kind of place. Those that need no argument come first. */
export function readsAt(kind: TargetKind): ToolEntry[] {
  return catalogue()
    .filter((entry) => !entry.mutates && !entry.localOnly && placeKindOf(entry) === kind)
    .sort((one, other) => requiredOf(one).length - requiredOf(other).length);
}

/** A product's fleet read can be aimed at a site. A feature's may keep what it finds, so is not run. */
const placeKindOf = ({ target, file }: ToolEntry) =>
  target === 'fleet' && file.startsWith('products/') ? 'site' : target;

function requiredOf({ inputSchema, controls }: ToolEntry): string[] {
  return (inputSchema.required ?? []).filter((name) => !(name in controls));
}

/**
 * A read's required arguments, from the first row of each list that has been read at the same place.
 * Undefined if one cannot be found.
 */
export function argumentsFor(
  entry: ToolEntry,
  firstRows: Map<ToolEntry, JsonObject | undefined>,
): JsonObject | undefined {
  const pairs = requiredOf(entry).map((name) => {
    const choices = entry.inputSchema.properties[name]?.enum;
    const list = listFor(entry, name, [...firstRows.keys()]);
    const row = list && firstRows.get(list);
    const value = row?.[name] ?? row?.[camelCase(name)] ?? choices?.[0] ?? row?.id ?? row?._id;
    return [name, value] as const;
  });
  return pairs.every(([, value]) => value !== undefined) ? Object.fromEntries(pairs) : undefined;
}

/** `THING get` takes a row of `THING list`. Otherwise `camera_id` takes the nearest list of cameras. */
function listFor(entry: ToolEntry, argument: string, reads: ToolEntry[]): ToolEntry | undefined {
  const own = entry.command?.replace(/ get$/, ' list');
  const plural = `_${argument.replace(/_id$/, '')}s`;
  const words = entry.command?.split(' ') ?? [];
  const distance = ({ command }: ToolEntry) =>
    (command?.split(' ') ?? []).filter((word) => !words.includes(word)).length;
  return (
    reads.find(({ name, command }) => command === own || name === LISTS_BY_ARGUMENT[argument]) ??
    reads
      .filter(({ name }) => name.startsWith('list_') && name.endsWith(plural))
      .sort(
        (one, other) => distance(one) - distance(other) || one.name.length - other.name.length,
      )[0]
  );
}

const camelCase = (name: string) =>
  name.replace(/_(.)/g, (_, first: string) => first.toUpperCase());
