import { liveWorkers } from '../../platform/heartbeat.ts';
import { redisService } from '../../platform/redis/service.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { EXIT } from '../../util/errors.ts';

export const getWorkerStatus = defineTool({
  name: 'get_worker_status',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    "List unifi's background workers that are alive. With Redis, also show each job queue's depth and how far behind it is.",
  tags: ['queue', 'lag', 'backlog', 'bullmq', 'redis', 'jobs', 'heartbeat'],
  target: 'none',
  input: {},
  async run(_input, { runtime, store }) {
    const leases = await liveWorkers(await store());
    const workers = leases
      .map(({ holder, expires_at }) => ({
        worker: holder,
        lease_expires_at: new Date(expires_at).toISOString(),
      }))
      .sort((one, other) => one.worker.localeCompare(other.worker));
    if (!(await runtime.use(redisService))) {
      return { ...listOf(workers), redis: 'unused', queues: [] };
    }
    const { queuesService } = await import('./queues.ts');
    const queues = await (await runtime.use(queuesService))?.states();
    return { ...listOf(workers), redis: queues ? 'up' : 'down', queues: queues ?? [] };
  },
  exitCode: ({ redis }) => (redis === 'down' ? EXIT.partial : undefined),
});
