// A long list is printed in parts, so that its whole text is never in memory.
import { randomUUID } from 'node:crypto';
import { rowsOf } from '../../core/util/fields.ts';
import { batches } from '../../core/util/lists.ts';

export const ROWS_IN_A_PART = 100;

/** A result in parts, for a `serialise` that writes JSON or YAML. */
export function* serialiseInParts(result: unknown, serialise: (value: unknown) => string) {
  const rows = rowsOf(result) ?? [];
  if (rows.length <= ROWS_IN_A_PART) {
    yield serialise(result);
    return;
  }
  // Two placeholder rows show what the format puts before, between and after rows.
  const placeholder = `row-${randomUUID()}`;
  const around = (fields: object) =>
    serialise({ ...fields, data: [placeholder, placeholder] }).split(RegExp(`"?${placeholder}"?`));
  const [head = '', separator = '', tail = ''] = around(result as object);
  // `end` keeps a row from ending the document, which YAML may mark.
  const [opening = '', , closing = ''] = around({ data: [], end: 0 });

  let lead = head;
  for (const data of batches(rows, ROWS_IN_A_PART)) {
    yield lead + serialise({ data, end: 0 }).slice(opening.length, -closing.length);
    lead = separator;
  }
  yield tail;
}
