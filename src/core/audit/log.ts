import type { Service } from '../runtime.ts';
import { storeService } from '../store/service.ts';
import type { AuditEvent } from './event.ts';

export interface AuditLog {
  /** Resolves once the record is durable. */
  append(event: AuditEvent): Promise<void>;
}

export const auditService: Service<AuditLog> = {
  async open(runtime) {
    const store = await runtime.use(storeService);
    return {
      append: (event) =>
        store.write(async (writer) => {
          const last = await writer
            .selectFrom('audit')
            .select((row) => row.fn.max('seq').as('seq'))
            .executeTakeFirst();
          const seq = (last?.seq ?? -1) + 1;
          await writer
            .insertInto('audit')
            .values({ seq, record: JSON.stringify(event) })
            .execute();
        }),
    };
  },
};
