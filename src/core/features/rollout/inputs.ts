// The arguments that every rollout takes.
import * as z from 'zod';
import type { Context } from '../../tool/context.ts';
import { rollsOutByConsole } from '../../tool/controls.ts';
import type { AnyTool } from '../../tool/tool.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { isTimeZone } from '../../util/time-zone.ts';
import { parseSeconds } from '../../util/values.ts';
import type { RolloutOptions } from './model.ts';
import { parseStart, parseWindow, SITE_ZONE } from './window.ts';

export const common = { module: 'rollout', tier: 'destructive', impact: 'many-sites' } as const;

const ID = 'expected the id of a rollout, or its first 8 characters';

export const rolloutId = z
  .string()
  .trim()
  .regex(/^[\da-f][\da-f-]{7,35}$/i, ID)
  .describe("The rollout's id, or its first 8 characters");

export const reachInputs = {
  all_controllers: z.boolean().optional().describe('Every site in the fleet'),
  all_sites: z.boolean().optional().describe('Every site of the controllers that are named'),
};

const SPAN = 'expected a duration, such as 0, 30s, 5m or 2h';

/** Unlike other durations, this may be zero. */
const soak = z.preprocess(
  (value) => (typeof value === 'string' ? (parseSeconds(value) ?? value) : value),
  z.number(SPAN).nonnegative(SPAN),
);

export const maxFailures = z.int().nonnegative();

export const windowInputs = {
  window: z
    .string()
    .trim()
    .refine(parseWindow, 'expected two different times of day, such as 02:00-04:00')
    .optional()
    .describe('Start steps only in these hours of each day, such as 02:00-04:00'),
  timezone: z
    .string()
    .trim()
    .refine(
      (name) => name === SITE_ZONE || isTimeZone(name),
      `expected a time zone, such as Europe/London or UTC, or "${SITE_ZONE}"`,
    )
    .optional()
    .describe(`The time zone, such as Europe/London, or "${SITE_ZONE}" for each site's own`),
};

export const paceInputs = (usualSoakSeconds: number) => ({
  canary: z.array(z.string().trim().min(1)).optional().meta({
    description: 'The sites of the first wave (default: the one with the fewest changes)',
    format: 'phrases',
  }),
  max_wave: z.int().positive().default(50).describe('The most sites in one wave'),
  soak_seconds: soak.default(usualSoakSeconds).meta({
    description: 'How long to wait after each wave, before checking its health',
    format: 'seconds',
  }),
  max_failures: maxFailures.default(0).describe('Halt past this many failures'),
  ...windowInputs,
  at: z
    .string()
    .trim()
    .refine((text) => parseStart(text), 'expected a time, such as 02:00, 2026-03-01T02:00 or 8h')
    .optional()
    .describe(
      'Have the worker start it then: 02:00, 2026-03-01T02:00 or 8h. In UTC without a time zone',
    ),
});

/** For a rollout of planned calls. */
export const changePaceInputs = {
  ...paceInputs(30),
  on_failure: z
    .enum(['revert', 'halt'])
    .optional()
    .describe('Whether a failing site is put back (default: revert, unless that restores access)'),
};

/** A console has no health to check, so by default there is nothing to wait for. */
export const consolePaceInputs = { ...changePaceInputs, soak_seconds: paceInputs(0).soak_seconds };

export const paceInputsOf = (tool: AnyTool) =>
  rollsOutByConsole(tool) ? consolePaceInputs : changePaceInputs;

/** For a write's own schema. A client that filled in these defaults would be asking for a rollout. */
export function withoutDefaults(inputs: Record<string, z.ZodType>): Record<string, z.ZodType> {
  const bare = Object.entries(inputs).map(([name, schema]): [string, z.ZodType] => {
    if (!(schema instanceof z.ZodDefault)) return [name, schema];
    const meta = schema.meta();
    const description = `${meta?.description ?? ''} (default: ${String(schema.def.defaultValue)})`;
    return [name, z.optional(schema.unwrap()).meta({ ...meta, description })];
  });
  return Object.fromEntries(bare);
}

export type Pace = z.output<z.ZodObject<ReturnType<typeof paceInputs>>>;
export type ChangePace = z.output<z.ZodObject<typeof changePaceInputs>>;

/** A worker's own time zone may not be its operator's, so a window assumes none. */
export function checkTimes({
  window,
  timezone,
  at,
}: Pick<Pace, 'window' | 'timezone' | 'at'>): void {
  if (window === undefined ? timezone !== undefined && at === undefined : timezone === undefined) {
    throw invalid(
      'A window and its time zone go together.',
      'For example: --window 02:00-04:00 --timezone Europe/London.',
    );
  }
  if (timezone === SITE_ZONE && window === undefined) {
    throw invalid(
      'A rollout starts at one moment, so --at cannot follow the clock of each site.',
      `Use --window 02:00-04:00 --timezone ${SITE_ZONE}.`,
    );
  }
  if ((startOf({ at, timezone }) ?? Infinity) <= Date.now()) {
    throw invalid(
      `${at ?? ''} has passed.`,
      'Give --at a later time, or leave it out to start now.',
    );
  }
}

function startOf({ at, timezone }: Pick<Pace, 'timezone' | 'at'>): number | undefined {
  return at === undefined ? undefined : parseStart(at, timezone === SITE_ZONE ? 'UTC' : timezone);
}

export function optionsOf(
  title: string,
  pace: Pace,
  own: Partial<RolloutOptions> = {},
): RolloutOptions {
  const { soak_seconds, max_failures, window = null, timezone = null } = pace;
  const start = startOf(pace);
  const scheduled = start !== undefined && { at: new Date(start).toISOString() };
  const usual = { at_once: 1, wait_timeout_seconds: 60 };
  return { title, soak_seconds, max_failures, window, timezone, ...usual, ...scheduled, ...own };
}

export function requireCommandLine({ caller }: Context, argument: string, command: string): void {
  if (caller.channel === 'cli') return;
  if (caller.remote) {
    const message = `\`unifi ${command}\` writes files as it goes, so it must run on the server itself.`;
    throw new UnifiError('local_only', message, {
      hint: `Run it there, or leave out --${argument}.`,
    });
  }
  throw new UnifiError(
    'local_only',
    `${argument} writes a local file, so it needs the command line.`,
    {
      hint: `Ask the operator to run \`unifi ${command}\`.`,
    },
  );
}
