import type { ColumnDefinitionBuilder as Column, Migration } from 'kysely';
import { key, required } from './columns.ts';

const ownedByChannel = (column: Column) =>
  column.notNull().references('alert_channels.id').onDelete('cascade');

const ownedByAlert = (column: Column) =>
  column.notNull().references('alerts.id').onDelete('cascade');

export const alerts: Migration = {
  async up({ schema }) {
    await schema
      .createTable('alerts')
      .addColumn('id', 'text', key)
      .addColumn('kind', 'text', required)
      .addColumn('subject', 'text', required)
      .addColumn('controller_id', 'text', required)
      .addColumn('console_id', 'text', required)
      .addColumn('site', 'text', required)
      .addColumn('open_key', 'text', (column) => column.unique())
      .addColumn('summary', 'text', required)
      .addColumn('detail', 'text')
      .addColumn('command', 'text', required)
      .addColumn('flapping', 'integer', required)
      .addColumn('since', 'bigint', required)
      .addColumn('raised_at', 'bigint', required)
      .addColumn('expires_at', 'bigint')
      .addColumn('resolved_at', 'bigint')
      .execute();
    await schema
      .createTable('alert_queue')
      .addColumn('id', 'text', key)
      .addColumn('alert_id', 'text', ownedByAlert)
      .addColumn('kind', 'text', required)
      .addColumn('event', 'text', required)
      .addColumn('queued_at', 'bigint', required)
      .execute();
    await schema
      .createTable('alert_channels')
      .addColumn('id', 'text', key)
      .addColumn('name', 'text', (column) => column.notNull().unique())
      .addColumn('type', 'text', required)
      .addColumn('labels', 'text', required)
      .addColumn('kinds', 'text')
      .addColumn('repeat_ms', 'bigint')
      .addColumn('sealed', 'text', required)
      .addColumn('created_at', 'bigint', required)
      .addColumn('next_attempt_at', 'bigint', required)
      .addColumn('failures', 'integer', required)
      .addColumn('failing_since', 'bigint')
      .addColumn('last_error', 'text')
      .addColumn('delivered_at', 'bigint')
      .execute();
    await schema
      .createTable('alert_notices')
      .addColumn('channel_id', 'text', ownedByChannel)
      .addColumn('alert_id', 'text', required)
      .addColumn('incident_id', 'text', required)
      .addColumn('item', 'text', required)
      .addColumn('notified_at', 'bigint', required)
      .addPrimaryKeyConstraint('alert_notices_key', ['channel_id', 'alert_id'])
      .execute();
    await schema
      .createTable('alert_outbox')
      .addColumn('id', 'text', key)
      .addColumn('channel_id', 'text', ownedByChannel)
      .addColumn('incident_id', 'text', required)
      .addColumn('position', 'bigint', required)
      .addColumn('message', 'text', required)
      .addColumn('rejections', 'integer', required)
      .execute();

    const indexes = [
      ['alerts_by_controller', 'alerts', ['controller_id', 'resolved_at']],
      ['alerts_by_subject', 'alerts', ['subject', 'resolved_at']],
      ['alerts_by_resolved_at', 'alerts', ['resolved_at']],
      ['alert_queue_by_alert', 'alert_queue', ['alert_id']],
      ['alert_outbox_by_channel', 'alert_outbox', ['channel_id', 'position']],
    ] as const;
    for (const [name, table, columns] of indexes) {
      await schema
        .createIndex(name)
        .on(table)
        .columns([...columns])
        .execute();
    }
  },
};
