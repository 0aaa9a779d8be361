import * as z from 'zod';
import { duration } from '../../util/values.ts';
import { positiveCount, setting } from './settings.ts';

export const STRATEGIES = ['round_robin', 'weighted', 'least_response_time'] as const;
export type Strategy = (typeof STRATEGIES)[number];

export const GATEWAY_STRATEGY = setting(
  'UNIFI_GATEWAY_STRATEGY',
  z.enum(STRATEGIES),
  'round_robin',
  `How a bare tool name chooses among upstream servers: ${STRATEGIES.join(', ')}.`,
);

export const GATEWAY_START_TIMEOUT = setting(
  'UNIFI_GATEWAY_START_TIMEOUT',
  duration,
  '30s',
  'Time allowed for an upstream server to start, and again to list its tools.',
);

export const GATEWAY_CALL_TIMEOUT = setting(
  'UNIFI_GATEWAY_CALL_TIMEOUT',
  duration,
  '60s',
  'Time allowed for an upstream server to answer a call.',
);

export const GATEWAY_BREAKER_FAILURES = setting(
  'UNIFI_GATEWAY_BREAKER_FAILURES',
  positiveCount,
  '3',
  'Failures in a row after which an upstream server is paused.',
);

export const GATEWAY_BREAKER_PAUSE = setting(
  'UNIFI_GATEWAY_BREAKER_PAUSE',
  duration,
  '30s',
  'How long a failing upstream server is paused before one trial call.',
);

export const GATEWAY_MAX_TOOLS = setting(
  'UNIFI_GATEWAY_MAX_TOOLS',
  positiveCount,
  '2000',
  'The most tools that one upstream server may list.',
);
