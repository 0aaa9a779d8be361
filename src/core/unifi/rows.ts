// Tells a list that cannot be read from one that is empty.
import { UnifiError } from '../util/errors.ts';
import { isObject } from '../util/values.ts';

/** The controller answered, so this says nothing of whether its sites are up. */
export class UnreadableRows extends UnifiError {
  readonly unreadable = true;

  constructor(title: string, path: string) {
    super('bad_response', `${title}: the rows of ${path} are not objects.`, {
      hint: 'Try again. If it persists, this Network version may need a newer unifi.',
    });
  }
}

/** Dropping every row would pass for an empty list, so that is an error. */
export function readableRows<Rows>(rows: Rows, title: string, path: string): Rows {
  if (Array.isArray(rows) && rows.length > 0 && !rows.some(isObject)) {
    throw new UnreadableRows(title, path);
  }
  return rows;
}
