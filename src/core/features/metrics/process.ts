// What one server process has done since it started.
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { clientsService } from '../../fleet/connect.ts';
import { observeCalls } from '../../pipeline/index.ts';
import type { Runtime } from '../../platform/runtime.ts';

const DURATION_BUCKETS = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

/** Starts counting, and returns the registry to read the counts from. */
export function watchProcess(runtime: Runtime): Registry {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  // promtool rejects these gauges for being named like counters. Each is the sum of one that stays.
  for (const kind of ['handles', 'requests', 'resources']) {
    registry.removeSingleMetric(`nodejs_active_${kind}_total`);
  }
  countCalls(runtime, registry);
  watchBreakers(runtime, registry);
  return registry;
}

function countCalls(runtime: Runtime, registry: Registry): void {
  const calls = new Counter({
    name: 'unifi_tool_calls_total',
    help: 'Tool calls, by how they ended: ok, preview or an error code.',
    labelNames: ['tool', 'outcome'],
    registers: [registry],
  });
  const durations = new Histogram({
    name: 'unifi_tool_call_duration_seconds',
    help: 'How long tool calls took.',
    labelNames: ['tool'],
    buckets: DURATION_BUCKETS,
    registers: [registry],
  });
  observeCalls(runtime, ({ tool, outcome, durationMs }) => {
    calls.inc({ tool, outcome });
    durations.observe({ tool }, durationMs / 1000);
  });
}

function watchBreakers(runtime: Runtime, registry: Registry): void {
  new Gauge({
    name: 'unifi_breakers',
    help: 'Consoles that this process has stopped calling, or is trying again.',
    labelNames: ['state'],
    registers: [registry],
    async collect() {
      const breakers = (await runtime.use(clientsService)).breakers();
      for (const state of ['open', 'half_open']) {
        this.set({ state }, breakers.filter((breaker) => breaker.state === state).length);
      }
    },
  });
}
