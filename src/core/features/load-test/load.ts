import {
  BENCH_MAX_CONNECTIONS,
  BENCH_MAX_DURATION,
  BENCH_MAX_THREADS,
} from '../../platform/settings/bench.ts';
import type { Setting, Settings } from '../../platform/settings/settings.ts';
import { counted } from '../../util/counted.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import type { WrkInput } from './input.ts';

export interface Load {
  threads: number;
  connections: number;
  duration_seconds: number;
  timeout_seconds: number;
}

/** The load that wrk will really apply: it gives every thread the same number of connections. */
export function loadOf(input: WrkInput, settings: Settings): Load {
  const { connections, duration, timeout } = input;
  const usual = Math.min(connections % 2 === 0 ? 2 : 1, settings.get(BENCH_MAX_THREADS));
  const threads = input.threads ?? usual;

  const cap = (name: string, value: number, limit: Setting<number>, unit = '') => {
    const most = settings.get(limit);
    if (value <= most) return;
    throw new UnifiError(
      'limit_exceeded',
      `${name}: ${value}${unit} is above the limit of ${most}${unit}.`,
      { hint: `Ask for less, or have whoever runs unifi raise ${limit.name}.` },
    );
  };
  cap('duration', duration, BENCH_MAX_DURATION, ' s');
  cap('threads', threads, BENCH_MAX_THREADS);
  cap('connections', connections, BENCH_MAX_CONNECTIONS);
  if (connections < threads) {
    throw invalid(
      `There are fewer connections (${connections}) than threads (${threads}).`,
      'Each thread needs a connection. Raise connections, or lower threads.',
    );
  }
  return {
    threads,
    connections: connections - (connections % threads),
    duration_seconds: duration,
    timeout_seconds: timeout,
  };
}

/** A flow needs a thread for each connection: see `flow-script.ts`. */
export function flowLoadOf(input: WrkInput, settings: Settings): Load {
  const { connections, threads = connections } = input;
  const reason = 'A scenario that captures values runs each connection on its own thread';
  if (threads !== connections) throw invalid(`${reason}.`, 'Leave threads out.');
  const most = settings.get(BENCH_MAX_THREADS);
  if (threads > most) {
    throw new UnifiError('limit_exceeded', `${reason}, and the limit is ${most} threads.`, {
      hint: `Ask for ${most} connections or fewer, or have whoever runs unifi raise ${BENCH_MAX_THREADS.name}.`,
    });
  }
  return loadOf({ ...input, threads }, settings);
}

export function describeLoad({ threads, connections, duration_seconds }: Load): string {
  return `${counted(connections, 'connection')} on ${counted(threads, 'thread')} for ${duration_seconds} s`;
}
