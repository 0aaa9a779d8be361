import { Flags } from '@oclif/core';
import { type CommandFactory, helpExamples } from '../../cli/command.ts';
import { outputFlags } from '../../cli/output.ts';
import { SessionCommand } from '../../cli/session.ts';
import { Syntax } from '../../cli/syntax.ts';
import { isInteractive } from '../../cli/terminal.ts';
import { findEntry } from '../../core/tool/catalogue.ts';
import { invalid } from '../../core/util/errors.ts';
import { type JsonObject, parseSeconds } from '../../core/util/values.ts';
import { Warnings } from './warnings.ts';

/** It chooses its sites with the flags of `fleet health`. */
function healthSyntax(): Syntax {
  const entry = findEntry('fleet_health');
  if (!entry) throw new Error('No tool is named fleet_health.');
  return new Syntax(entry, { flagNames: { health: null, fail_on: null } });
}

function requireTerminal(): void {
  if (isInteractive() && process.stdout.isTTY && process.env.TERM !== 'dumb') return;
  throw invalid(
    'The dashboard needs a terminal that can move its cursor.',
    'In a script or a pipe, use `unifi fleet health` and `unifi alert list`. Over SSH, add `ssh -t`.',
  );
}

const dashboard: CommandFactory = {
  create() {
    const syntax = healthSyntax();
    const healthFlags = Object.entries(syntax.flags).filter(([name]) => !(name in outputFlags));

    return class DashboardCommand extends SessionCommand {
      static override summary = 'Watch sites, alerts, rollouts and approvals on one live screen.';
      static override description =
        'Type to filter, and press Enter to open a site, a device or a client. The bottom line lists the keys. A change shows its plan and asks, as its command would.';
      static override examples = helpExamples([
        ['Watch the whole fleet', 'dashboard'],
        ['Put one region on the wall', 'dashboard --label region=north --interval 1m'],
      ]);
      static override flags = {
        ...Object.fromEntries(healthFlags),
        interval: Flags.string({ description: 'The time between refreshes', default: '30s' }),
      };

      async run(): Promise<void> {
        const parsed = await this.parse(DashboardCommand);
        const flags: JsonObject = parsed.flags;
        const intervalSeconds = parseSeconds(parsed.flags.interval);
        if (!intervalSeconds) {
          throw invalid('--interval is not a duration.', 'For example: 30s or 5m.');
        }
        requireTerminal();

        const { runThreadedSession } = await import('../../cli/thread/session.ts');
        const { Dashboard } = await import('./dashboard.ts');
        const { fleetPage } = await import('./pages/fleet-page.ts');
        const placeFlag = ['demo', 'local'].find((name) => flags[name] === true);
        const warnings = new Warnings();
        const environment = { ...this.runtimeOptions(), warn: warnings.add };
        const options = { demo: flags.demo === true, local: flags.local === true, longLived: true };
        process.exitCode = await runThreadedSession(environment, options, async (session) => {
          const home = fleetPage(await syntax.read(parsed, session.runtime.settings));
          return new Dashboard(session, { home, intervalSeconds, placeFlag, warnings }).run();
        });
      }
    };
  },
};

export default { dashboard };
