import { customCommand, helpExamples, toolCommand } from '../../cli/command.ts';
import { createLog } from '../../cli/log.ts';
import { safe } from '../../cli/render/safe.ts';
import { demoFlag, SessionCommand } from '../../cli/session.ts';
import type { getWorkerStatus } from '../../core/features/worker/workers.tools.ts';

export const topics = { worker: 'Watch the fleet in the background, and record its history' };

class Worker extends SessionCommand {
  static override summary = 'Watch the fleet in the background, and record its history.';
  static override description =
    'Checks health, syncs inventory and sends alerts until it is stopped. While it runs, fleet reads answer from its snapshots. With UNIFI_REDIS_URL, any number share the work.';
  static override examples = helpExamples([['Watch the fleet until Ctrl-C', 'worker']]);
  static override flags = { demo: demoFlag };

  async run(): Promise<void> {
    const { flags } = await this.parse(Worker);
    const { runWorker } = await import('../../core/features/worker/worker.ts');
    const log = createLog(this.runtimeOptions().settings);
    const warn = (message: string) => log('warn', message);
    await this.inLocalSession(
      { demo: flags.demo, longLived: true, warn },
      ({ runtime, caller, signal }) => runWorker({ runtime, caller, log }, signal),
    );
  }
}

export default {
  worker: customCommand(Worker),

  'worker status': toolCommand<typeof getWorkerStatus>({
    tool: 'get_worker_status',
    examples: [['See whether the workers keep up', 'worker status']],
    view: {
      text: ({ data, redis, queues }) =>
        [
          ...(data.length === 0 && redis !== 'down' ? ['No worker is running.'] : []),
          ...data.map(({ worker }) => `Worker: ${safe(worker)}`),
          ...(redis === 'down'
            ? ['Redis is not answering, so any workers are paused and the queues are unknown.']
            : []),
          ...queues.map(
            ({ name, waiting, active, scheduled, lag_seconds }) =>
              `Queue ${name}: ${active} running, ${waiting} waiting, ${scheduled} scheduled, ${lag_seconds.toFixed(1)} s behind`,
          ),
        ].join('\n'),
    },
  }),
};
