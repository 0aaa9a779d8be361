import type { Writer } from '../../../platform/store/store.ts';
import type { PlaceKey } from '../../../platform/store/tables/history.ts';
import { batches } from '../../../util/lists.ts';
import type { HealthSpan } from '../health/advance.ts';

export async function saveSpans(writer: Writer, spans: (PlaceKey & HealthSpan)[]): Promise<void> {
  for (const batch of batches(spans)) {
    await writer
      .insertInto('health_spans')
      .values(batch)
      // Two checks in one millisecond.
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
