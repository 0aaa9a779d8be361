// What shell completion runs for the names of controllers and sites. It asks no controller.
import { Args, Flags } from '@oclif/core';
import { customCommand, helpExamples } from '../../cli/command.ts';
import { hasControls } from '../../cli/render/safe.ts';
import { demoFlag, localFlag, type Session, SessionCommand } from '../../cli/session.ts';
import { type PlaceFields, placeTitle } from '../../core/fleet/place-title.ts';
import { rowsOf } from '../../core/util/fields.ts';
import { groupBy } from '../../core/util/lists.ts';
import type { JsonObject } from '../../core/util/values.ts';

async function rowsFrom({ tools, signal }: Session, tool: string, input: JsonObject) {
  const { result } = await tools.call({ tool, arguments: input, signal });
  return rowsOf(result) ?? [];
}

async function controllerNames(session: Session) {
  return (await rowsFrom(session, 'list_controllers', {})).map(({ name }) => name);
}

/** Every gateway calls its one site "Default", so that site goes by its console's name. */
async function siteNames(session: Session, controller: string | undefined) {
  const sites: PlaceFields[] = await rowsFrom(session, 'fleet_sites', { cached: true, controller });
  const byConsole = groupBy(sites, (one) => placeTitle({ ...one, site: null }));
  return [...byConsole.values()].flatMap((together) =>
    together.map((one) =>
      together.length === 1 && one.site === 'Default' ? (one.console ?? one.controller) : one.site,
    ),
  );
}

class CompleteNames extends SessionCommand {
  static override hidden = true;
  static override summary = 'Print the stored names of controllers or sites, one to a line.';
  static override examples = helpExamples([['List the sites', 'complete-names site']]);
  static override args = {
    kind: Args.string({
      description: 'Whose names to print',
      options: ['controller', 'site'],
      required: true,
    }),
  };
  static override flags = {
    controller: Flags.string({ char: 'c', description: "Only this controller's sites" }),
    demo: demoFlag,
    local: localFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(CompleteNames);
    const names = await this.inSession(flags, (session) =>
      args.kind === 'site' ? siteNames(session, flags.controller) : controllerNames(session),
    );
    const printable = names.filter((name) => typeof name === 'string' && !hasControls(name));
    process.stdout.write([...new Set(printable)].map((name) => `${String(name)}\n`).join(''));
  }
}

export default { 'complete-names': customCommand(CompleteNames) };
