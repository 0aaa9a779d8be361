import * as z from 'zod';
import { DuplicateRoutes } from '../../fleet/duplicate-routes.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { consoleLabels } from '../../fleet/labels.ts';
import {
  type Console,
  consoleName,
  LOCAL_CONSOLE,
  placeOf,
  runsNetwork,
  targetOfConsole,
  titleOf,
} from '../../fleet/model.ts';
import { matchConsoles } from '../../fleet/names.ts';
import { noControllers } from '../../fleet/resolve-controller.ts';
import { requireOnline } from '../../fleet/routes.ts';
import { saveConsole } from '../../fleet/rows.ts';
import { failureRows, Sweep } from '../../fleet/sweep.ts';
import { diffFields } from '../../tool/diff.ts';
import { pairs, slug } from '../../tool/inputs.ts';
import type { Step } from '../../tool/plan.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import type { Capabilities } from '../../unifi/api.ts';
import { ambiguous, noSuch } from '../../util/choose.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { fold } from '../../util/nearest.ts';
import type { Labels } from '../../util/values.ts';

/** Leaves room in a slug's 63 characters for a number that separates equal names. */
const LONGEST_STEM = 56;

export const discoverConsoles = defineTool({
  name: 'discover_consoles',
  module: 'fleet',
  tier: 'read',
  description:
    'List the consoles behind cloud accounts, with their applications, versions and the Network APIs that the connector opens on each.',
  tags: ['hosts', 'cloud', 'onboard', 'capabilities', 'connector', 'reachable'],
  target: 'fleet',
  input: {
    probe: z.boolean().default(true).describe('Ask each console which APIs it opens'),
  },
  async run({ probe }, context) {
    const sweep = await Sweep.of(context, context.selection);
    const { fleet, selector } = sweep;
    if (!selector.controllers.some(({ type }) => type === 'cloud'))
      throw noControllers(fleet, true);
    const opened = new Map<Console, Capabilities>();
    const tryConnector = (console: Console) =>
      sweep.ask(targetOfConsole(console), async (slot) => {
        requireOnline(console);
        opened.set(console, await (await slot.fleet.api(console)).capabilities());
      });

    const listed = await sweep.run(async (controller) => {
      if (controller.type !== 'cloud') return [];
      const answer = await sweep.ask({ controller }, (slot) =>
        slot.fleet.refreshAccount(controller),
      );
      const consoles = answer ? selector.consoles(controller) : [];
      if (probe) await Promise.all(consoles.filter(runsNetwork).map(tryConnector));
      return consoles;
    });

    const direct = new DuplicateRoutes(
      fleet
        .controllers()
        .flatMap((controller) => fleet.consoles(controller))
        .filter(({ id }) => id === LOCAL_CONSOLE),
    );
    // A console's failure is part of the answer. Only an account that does not answer is an error.
    const problems = new Map(sweep.failures.map(({ target, error }) => [target.console, error]));
    const rows = listed.flat().map((console) => {
      const { facts } = console;
      const capabilities = opened.get(console);
      return {
        ...placeOf(targetOfConsole(console)),
        id: console.id,
        alias: console.alias,
        labels: consoleLabels(console),
        online: facts?.online ?? null,
        applications: facts?.applications ?? null,
        network_version: facts?.networkVersion ?? null,
        os_version: facts?.osVersion ?? null,
        sites: fleet.sites(console).length,
        apis: capabilities
          ? (['integration', 'classic'] as const).filter((api) => capabilities[api])
          : null,
        problem: problemOf(problems.get(console)),
        also_registered_as: direct.of(console)[0]?.controller.name ?? null,
      };
    });
    const silent = sweep.failures.filter(({ target }) => !target.console);
    return { ...listOf(rows), errors: failureRows(silent) };
  },
});

function problemOf(error: UnifiError | undefined) {
  return error ? { code: error.code, message: error.message } : null;
}

interface Registration {
  console: Console;
  alias: string;
  labels: Labels;
}

export const registerConsoles = defineTool({
  name: 'register_consoles',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    "Give a cloud account's consoles names and labels of their own. `controller` then accepts each name.",
  tags: ['discover', 'alias', 'onboard', 'cloud', 'hosts'],
  target: 'account',
  input: {
    consoles: z.array(z.string().min(1)).optional().describe('Names or ids (default: all)'),
    alias: slug.optional().describe("For one console: its name, if not made from the cloud's"),
    labels: pairs('Labels to set on each. Others stay').optional(),
  },
  check({ consoles, alias }) {
    if (alias === undefined || consoles?.length === 1) return;
    throw invalid('An alias is for one console.', 'Name that console, or leave the alias out.');
  },
  async plan({ consoles: named, alias, labels = {} }, context) {
    const fleet = await context.fleet();
    await fleet.refreshAccount(context.controller);
    const all = fleet
      .consoles(context.controller)
      .sort((one, other) => (one.id < other.id ? -1 : 1));
    const chosen = named ? new Set(named.map((name) => oneConsole(all, name))) : all;
    const taken = namesInUse(fleet);
    const steps = [...chosen].flatMap((console) => {
      if (alias !== undefined && alias !== console.alias && taken.has(alias)) throw inUse(alias);
      const name = alias ?? console.alias ?? freeName(console, taken);
      taken.add(name);
      return toStep({ console, alias: name, labels });
    });
    return { steps, unchanged: listOf([]) };
  },
  async apply({ steps }, context) {
    const { registry } = await context.fleet();
    const accounts = steps.map(({ data }) => data.console.controller);
    const rows = await registry.editControllers(accounts, async (writer) => {
      // Read again inside the transaction, so that simultaneous edits all survive.
      const stored = await writer.selectFrom('consoles').selectAll().execute();
      const keyed = new Map(stored.map((row) => [`${row.controller_id} ${row.id}`, row]));
      const holders = new Map(stored.map((row) => [row.alias, row]));
      const saved = [];
      for (const { console, alias, labels: added } of steps.map((step) => step.data)) {
        const own = keyed.get(`${console.controller.id} ${console.id}`);
        if ((holders.get(alias) ?? own) !== own) throw inUse(alias);
        const labels = { ...(JSON.parse(own?.labels ?? '{}') as Labels), ...added };
        await saveConsole(writer, console, { alias, labels: JSON.stringify(labels) });
        saved.push({ controller: console.controller.name, id: console.id, alias, labels });
      }
      return saved;
    });
    return listOf(rows);
  },
  undo: 'Remove each with `unifi controller remove`.',
});

function oneConsole(consoles: Console[], name: string): Console {
  const [found, ...others] = matchConsoles(consoles, name);
  const names = consoles.flatMap((console) => consoleName(console) ?? []);
  if (!found) throw noSuch('console', name, names);
  if (others.length === 0) return found;
  const ids = [found, ...others].map((console) => console.id);
  throw ambiguous(`"${name}" matches ${ids.length} consoles`, ids, 'Name it by its id.');
}

function namesInUse(fleet: Fleet): Set<string> {
  return new Set(
    fleet
      .controllers()
      .flatMap(({ name, consoles }) => [
        name,
        ...[...consoles.values()].flatMap((c) => c.alias ?? []),
      ]),
  );
}

function freeName({ facts }: Console, taken: Set<string>): string {
  const words = fold(facts?.name ?? '').match(/[a-z0-9]+/g) ?? ['console'];
  const stem = words.join('-').slice(0, LONGEST_STEM);
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  return name;
}

function inUse(alias: string): UnifiError {
  return new UnifiError('conflict', `The name ${alias} is in use.`, {
    hint: 'Choose another alias.',
  });
}

function toStep(data: Registration): Step<Registration>[] {
  const { console, alias, labels } = data;
  const diff = [
    ...diffFields({ alias: console.alias }, { alias }),
    ...diffFields(console.ownLabels, { ...console.ownLabels, ...labels }, 'labels.'),
  ];
  const target = targetOfConsole(console);
  const name = titleOf(target);
  const summary = `Register ${name} as ${alias}`;
  return diff.length > 0 ? [{ summary, target: { ...placeOf(target), name }, diff, data }] : [];
}
