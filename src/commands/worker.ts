import { customCommand, helpExamples } from '../cli/command.ts';
import { createLog } from '../cli/log.ts';
import { demoFlag, SessionCommand } from '../cli/session.ts';

class Worker extends SessionCommand {
  static override summary = 'Watch the fleet in the background, and record its history.';
  static override description =
    'Checks health and syncs inventory until it is stopped. While it runs, fleet reads answer from its snapshots.';
  static override examples = helpExamples([['Watch the fleet until Ctrl-C', 'worker']]);
  static override flags = { demo: demoFlag };

  async run(): Promise<void> {
    const { flags } = await this.parse(Worker);
    const { runWorker } = await import('../core/fleet/worker/worker.ts');
    const log = createLog(this.runtimeOptions().settings);
    const warn = (message: string) => log('warn', message);
    await this.inSession(
      { demo: flags.demo, longLived: true, warn },
      ({ runtime, caller, signal }) => runWorker({ runtime, caller, log }, signal),
    );
  }
}

export default { worker: customCommand(Worker) };
