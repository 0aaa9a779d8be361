// The operations of an API description that a scenario leaves out.

export interface Skipped {
  operation: string;
  reason: string;
}

export const NOT_NAMED = 'it is not a GET, and was not named';
const MOST_LISTED_WRITES = 3;

/** A line for each, but a large API's writes share one, or they would hide the skips that can be fixed. */
export function describeSkipped(skipped: Skipped[]): string[] {
  const lineOf = ({ operation, reason }: Skipped) => `Skipped ${operation}: ${reason}.`;
  const others = skipped.filter(({ reason }) => reason !== NOT_NAMED);
  const writes = skipped.length - others.length;
  if (writes <= MOST_LISTED_WRITES) return skipped.map(lineOf);
  return [
    ...others.map(lineOf),
    `Skipped ${writes} operations that are not GETs, and were not named.`,
  ];
}
