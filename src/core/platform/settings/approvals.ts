import { duration } from '../../util/values.ts';
import { positiveCount, setting } from './settings.ts';

export const APPROVAL_LIFETIME = setting(
  'MCP_APPROVAL_SECONDS',
  duration,
  '1h',
  'How long a change waits for a person to approve it.',
);
export const MAX_PENDING_APPROVALS = setting(
  'MCP_MAX_PENDING_APPROVALS',
  positiveCount,
  '20',
  'Changes from one caller that may await approval at once.',
);
