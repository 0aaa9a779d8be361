import { batches } from '../../lists.ts';
import type { PlaceKey } from '../../store/migrations/0005-history.ts';
import type { Writer } from '../../store/store.ts';
import type { Span } from '../health/advance.ts';

export async function saveSpans(writer: Writer, spans: (PlaceKey & Span)[]): Promise<void> {
  for (const batch of batches(spans)) {
    await writer
      .insertInto('health_spans')
      .values(batch)
      // Two checks in one millisecond.
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
