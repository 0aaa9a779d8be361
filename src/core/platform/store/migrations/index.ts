// A released migration never changes: add another. Columns keep to types that SQLite and PostgreSQL
// share: times are epoch milliseconds in a bigint, flags are 0 or 1, and JSON is text. Encrypted
// data goes in a column named `sealed`, in a table whose first column is its key, where key
// rotation finds it.
import type { Migration } from 'kysely';
import { registry } from './0001-registry.ts';
import { tokens } from './0002-tokens.ts';
import { audit } from './0003-audit.ts';
import { inventory } from './0004-inventory.ts';
import { history } from './0005-history.ts';
import { gateway } from './0006-gateway.ts';
import { undo } from './0007-undo.ts';
import { rollouts } from './0008-rollouts.ts';
import { events } from './0009-events.ts';
import { siteMemory } from './0010-site-memory.ts';
import { routes } from './0011-routes.ts';
import { journal } from './0012-journal.ts';
import { rolloutPlans } from './0013-rollout-plans.ts';
import { approvals } from './0014-approvals.ts';
import { configSnapshots } from './0015-config-snapshots.ts';
import { registryChanges } from './0016-registry-changes.ts';
import { acceptances } from './0017-acceptances.ts';
import { alerts } from './0018-alerts.ts';
import { auditCollectors } from './0019-audit-collectors.ts';
import { tokenApproval } from './0020-token-approval.ts';

export const MIGRATIONS: Record<string, Migration> = {
  '0001-registry': registry,
  '0002-tokens': tokens,
  '0003-audit': audit,
  '0004-inventory': inventory,
  '0005-history': history,
  '0006-gateway': gateway,
  '0007-undo': undo,
  '0008-rollouts': rollouts,
  '0009-events': events,
  '0010-site-memory': siteMemory,
  '0011-routes': routes,
  '0012-journal': journal,
  '0013-rollout-plans': rolloutPlans,
  '0014-approvals': approvals,
  '0015-config-snapshots': configSnapshots,
  '0016-registry-changes': registryChanges,
  '0017-acceptances': acceptances,
  '0018-alerts': alerts,
  '0019-audit-collectors': auditCollectors,
  '0020-token-approval': tokenApproval,
};
