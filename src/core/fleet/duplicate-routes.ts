// One console can be reached by several routes: directly, through the cloud, or under two accounts.
// Only routes that the caller can see and has selected are compared, so a label or a token's scope
// never drops a site in favour of a hidden duplicate, and never reveals one.
import { areDifferentMachines, isSameMachine, lookupKeys } from './machine-evidence.ts';
import { isListed } from './missing.ts';
import { type Console, isDirect, type Target } from './model.ts';

/**
 * Keeps each site's items from one route only: a direct one if there is one, else the first by
 * name. A route whose item is `doubtful`, or that no longer lists the site, is used only if no
 * route is better.
 */
export function withoutDuplicateRoutes<T>(
  items: T[],
  targetOf: (item: T) => Target,
  doubtful: (item: T) => boolean = () => false,
): T[] {
  const duplicates = new DuplicateRoutes(items.flatMap((item) => targetOf(item).console ?? []));
  const chosen = new Map<string, { console: Console; doubt: number }>();
  for (const item of items) {
    const target = targetOf(item);
    const { console, site } = target;
    if (!console || duplicates.of(console).length === 1) continue;
    const place = duplicates.placeOf(console, site?.shortName);
    const doubt = Number(doubtful(item) || !isListed(target));
    const best = chosen.get(place);
    if (!best || (doubt - best.doubt || byPreference(console, best.console)) < 0) {
      chosen.set(place, { console, doubt });
    }
  }
  if (chosen.size === 0) return items;
  return items.filter((item) => {
    const { console, site } = targetOf(item);
    const best = console && chosen.get(duplicates.placeOf(console, site?.shortName));
    return !best || best.console === console;
  });
}

/** Groups routes by the machine that they lead to. */
export class DuplicateRoutes {
  readonly #byMark = new Map<string, Console[][]>();
  readonly #machines = new Map<Console, Console[]>();

  constructor(consoles: Iterable<Console>) {
    for (const console of [...new Set(consoles)].sort(byPreference)) {
      const machine = this.#machineOf(console) ?? [];
      machine.push(console);
      this.#machines.set(console, machine);
      for (const mark of lookupKeys(console)) {
        const marked = this.#byMark.get(mark) ?? [];
        if (!marked.includes(machine)) this.#byMark.set(mark, [...marked, machine]);
      }
    }
  }

  /**
   * The routes to a console's machine, best first. The console need not be one of those grouped.
   */
  of(console: Console): Console[] {
    return this.#machines.get(console) ?? this.#machineOf(console) ?? [];
  }

  /** A key for a site or console that is the same by every route. */
  placeOf(console: Console, shortName = ''): string {
    const [best = console] = this.of(console);
    return `${best.controller.id}\n${best.id}\n${shortName}`;
  }

  #machineOf(console: Console): Console[] | undefined {
    return lookupKeys(console)
      .flatMap((mark) => this.#byMark.get(mark) ?? [])
      .find(
        (machine) =>
          machine.some((route) => isSameMachine(route, console)) &&
          !machine.some((route) => areDifferentMachines(route, console)),
      );
  }
}

/** A console that was reset has a new host id and its old MAC. Its direct route joins the live host. */
const isConnected = ({ present, facts }: Console) => present && facts?.online !== false;

function byPreference(one: Console, other: Console): number {
  const [first, second] = [one.controller.name, other.controller.name];
  return (
    Number(isDirect(other)) - Number(isDirect(one)) ||
    Number(isConnected(other)) - Number(isConnected(one)) ||
    Number(first > second) - Number(first < second)
  );
}
