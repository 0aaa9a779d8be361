// The arguments and the exit code that the tools made of checks share.
import * as z from 'zod';
import { defineTool } from '../../tool/tool.ts';
import { EXIT } from '../../util/errors.ts';
import { type Check, isAtLeast, SEVERITIES, type Severity } from './check.ts';
import type { Findings } from './result.ts';
import { sweepChecks } from './sweep-checks.ts';

export const failOnInput = z
  .enum(SEVERITIES)
  .optional()
  .describe('Fail the check on a finding this severe, or if anything is unchecked');

export interface GatedFindings extends Findings {
  check?: { fail_on: Severity; passed: boolean };
}

export function gated<Result extends Findings>(
  result: Result,
  fail_on: Severity | undefined,
): Result & GatedFindings {
  if (!fail_on) return result;
  const failing = result.data.some(({ severity }) => isAtLeast(severity, fail_on));
  return { ...result, check: { fail_on, passed: !failing && result.unchecked.length === 0 } };
}

export const findingsExitCode = ({ check }: GatedFindings) =>
  check?.passed === false ? EXIT.checkFailed : undefined;

interface FindingsToolSpec {
  name: string;
  description: string;
  tags: string[];
  checks: Check[];
}

/** A fleet read that runs these checks on any selection of sites. */
export function defineFindingsTool({ checks, ...naming }: FindingsToolSpec) {
  return defineTool({
    ...naming,
    module: 'fleet',
    tier: 'read',
    target: 'fleet',
    input: {
      checks: z
        .array(z.enum(checks.map(({ id }) => id)))
        .min(1)
        .optional()
        .describe('Run only these checks'),
      fail_on: failOnInput,
    },
    async run(input, context) {
      const chosen = checks.filter(({ id }) => input.checks?.includes(id) ?? true);
      return gated(await sweepChecks(context, chosen), input.fail_on);
    },
    exitCode: findingsExitCode,
  });
}
