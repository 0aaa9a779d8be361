// Every table's columns, as the latest migration leaves them.
import type { AcceptanceTables } from './acceptances.ts';
import type { AlertTables } from './alerts.ts';
import type { ApprovalTables } from './approvals.ts';
import type { AuditTables } from './audit.ts';
import type { ConfigSnapshotTables } from './config-snapshots.ts';
import type { EventTables } from './events.ts';
import type { GatewayTables } from './gateway.ts';
import type { HistoryTables } from './history.ts';
import type { InventoryTables } from './inventory.ts';
import type { JournalTables } from './journal.ts';
import type { RegistryTables } from './registry.ts';
import type { RolloutTables } from './rollouts.ts';
import type { RouteTables } from './routes.ts';
import type { SiteMemoryTables } from './site-memory.ts';
import type { TokenTables } from './tokens.ts';

export type Tables = RegistryTables &
  TokenTables &
  AcceptanceTables &
  AlertTables &
  ApprovalTables &
  AuditTables &
  ConfigSnapshotTables &
  InventoryTables &
  HistoryTables &
  GatewayTables &
  JournalTables &
  RolloutTables &
  EventTables &
  SiteMemoryTables &
  RouteTables;
