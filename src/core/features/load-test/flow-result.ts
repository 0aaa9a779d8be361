// What became of a flow's passes, from the script's tally.
import { counted } from '../../util/counted.ts';
import type { WeightedRequest } from './workload.ts';

const REASONS: Record<string, (variable: string) => string> = {
  refused: (variable) => `it was answered with an error, so there was no ${variable}`,
  missing: (variable) => `its reply had no text, number or boolean for ${variable}`,
  unsafe: (variable) => `the value for ${variable} was too long, or unsafe where it is used`,
};

/** A tally's keys are `completed`, or a reason, a request's number and a variable's id. */
export function flowResultOf(tally: Record<string, number>, routes: WeightedRequest[]) {
  const { completed = 0, ...abandoned } = tally;
  const result = { completed, abandoned: 0, captureErrors: 0, warnings: [] as string[] };
  for (const [key, count] of Object.entries(abandoned).sort(([, a], [, b]) => b - a)) {
    const [reason = '', request, id] = key.split(' ');
    const { captures = [] } = routes[Number(request) - 1] ?? {};
    const name = captures.find(({ variable }) => variable.id === Number(id))?.variable.name ?? '';
    result.abandoned += count;
    // wrk has already counted an error status.
    if (reason !== 'refused') result.captureErrors += count;
    result.warnings.push(
      `The flow started over ${counted(count, 'time')} at request ${Number(request)}: ${REASONS[reason]?.(`{{${name}}}`) ?? reason}.`,
    );
  }
  if (completed === 0) result.warnings.push('No connection reached the end of the flow.');
  return result;
}
