// Every check, for the code that serves them all.
import type { Runtime, Service } from '../../platform/runtime.ts';
import { noSuch } from '../../util/choose.ts';
import { invalid } from '../../util/errors.ts';
import type { Check } from './check.ts';

/** Checks by the command that runs them. */
export type CheckSuites = Record<string, Check[]>;

/** `app/runtime.ts` provides it, since the features that declare checks import this one. */
export const checkSuiteLoader: Service<() => Promise<CheckSuites>> = {
  open: () => () => Promise.resolve({}),
};

export async function findCheck(runtime: Runtime, id: string): Promise<Check> {
  const load = await runtime.use(checkSuiteLoader);
  const checks = Object.values(await load()).flat();
  const check = checks.find((one) => one.id === id.toLowerCase());
  const given = Object.values(check?.needs ?? {}).find((source) => source.given);
  if (given) {
    throw invalid(
      `${id} is about ${given.what} that you diagnose, so it cannot be accepted.`,
      'Only a finding about a site can be.',
    );
  }
  if (check) return check;
  throw noSuch(
    'check',
    id,
    checks.map((one) => one.id),
  );
}
