// Carries out a prepared run: authenticate, check the target, apply the load, judge the figures.
import type { Service } from '../../platform/runtime.ts';
import type { Context } from '../../tool/context.ts';
import { UnifiError } from '../../util/errors.ts';
import { controllerCredentials, type Credentials, logIn } from './auth.ts';
import { compare, hasGate, judge } from './gates.ts';
import type { WrkInput } from './input.ts';
import {
  alertOf,
  caveatsOf,
  closeDelimitedReplies,
  measurementOf,
  stallOf,
} from './measurement.ts';
import type { LoadTest } from './prepare.ts';
import { mergeHeaders, serialise } from './request.ts';
import type { WrkJob } from './script.ts';
import { reach } from './target.ts';
import { type Figures, requireWrk, runWrk } from './wrk.ts';

export type RunResult = Awaited<ReturnType<typeof performRun>>;

/** Runs side by side would add up to more than the caps, and spoil each other's figures. */
const slotService: Service<{ taken: boolean }> = { open: () => ({ taken: false }) };

export async function performRun(run: LoadTest, input: WrkInput, context: Context) {
  const slot = await context.runtime.use(slotService);
  if (slot.taken) {
    throw new UnifiError('conflict', 'Another load test is running.', {
      hint: 'Wait for it to end, or cancel it.',
    });
  }
  slot.taken = true;
  try {
    return resultOf(await applyLoad(run, input, context), run, input);
  } finally {
    slot.taken = false;
  }
}

async function applyLoad(run: LoadTest, input: WrkInput, context: Context): Promise<Figures> {
  const { target, load, rule } = run;
  await requireWrk(context);
  const credentials = await credentialsOf(run, input, context);
  const usual = { Host: new URL(target.origin).host, 'User-Agent': 'unifi-fleet wrk' };
  const routes = run.routes.map(({ weight, variants }) => ({
    weight,
    requests: variants.map((request) => {
      const headers = mergeHeaders(usual, request.headers, credentials(request.path));
      return serialise({ ...request, headers });
    }),
  }));
  // Last of all, since wrk itself checks no certificate.
  const place = await reach(target, run.carriesSecrets, rule, context);
  const job = { ...place, threads: load.threads, inspectReplies: true, routes };
  const inspectReplies =
    input.count_statuses || hasGate(input) || (await needsInspection(run, job, context));
  return runWrk(target.origin, load, { ...job, inspectReplies }, context);
}

/** Sends one round of the requests, to learn whether wrk alone would miscount their replies. */
async function needsInspection({ target, load }: LoadTest, job: WrkJob, context: Context) {
  const maxReplies = job.routes.reduce((sum, { weight }) => sum + weight, 0);
  const lightest = { ...load, threads: 1, connections: 1, duration_seconds: 1 };
  const quiet = { ...context, progress: () => undefined };
  const figures = await runWrk(target.origin, lightest, { ...job, threads: 1, maxReplies }, quiet);
  return figures.requests < maxReplies || closeDelimitedReplies(figures) > 0;
}

async function credentialsOf(
  run: LoadTest,
  input: WrkInput,
  context: Context,
): Promise<Credentials> {
  const { controller } = run.target;
  // A URL that happens to be a controller's borrows nothing from it.
  if (controller && input.controller !== undefined) {
    const paths = run.routes.flatMap(({ variants }) => variants.map(({ path }) => path));
    return controllerCredentials(controller, paths, context);
  }
  const headers = run.login ? await logIn(run.login, input, run.rule, context) : run.credentials;
  return () => headers;
}

function resultOf(figures: Figures, run: LoadTest, input: WrkInput) {
  const { url, target, load, baseline, skipped } = run;
  const measurement = measurementOf(figures, target.origin, input.count_statuses);
  const alert = alertOf(measurement);
  const stall = stallOf(figures, load);
  const gates = judge(measurement, input, baseline, stall);
  return {
    ...(alert && { alert }),
    url,
    ...load,
    ...measurement,
    comparison: baseline ? compare(measurement, baseline) : null,
    gates,
    passed: gates.every((gate) => gate.passed),
    skipped,
    warnings: [...caveatsOf(measurement, load, stall), ...run.warnings],
  };
}
