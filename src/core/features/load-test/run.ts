// Carries out a prepared run: authenticate, check the target, apply the load, judge the figures.
import type { Service } from '../../platform/runtime.ts';
import type { Context } from '../../tool/context.ts';
import { UnifiError } from '../../util/errors.ts';
import { controllerCredentials, type Credentials, logIn } from './auth.ts';
import { flowResultOf } from './flow-result.ts';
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
import { LoginRenewal, renewalInterval } from './renewal.ts';
import { mergeHeaders, serialise } from './request.ts';
import type { WrkJob } from './script.ts';
import { reach } from './target.ts';
import { isFlow } from './workload.ts';
import { requireWrk, runWrk } from './wrk.ts';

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

async function applyLoad(run: LoadTest, input: WrkInput, context: Context) {
  const { target, load, rule } = run;
  await requireWrk(context);
  const { credentials, renewal } = await authenticate(run, input, context);
  const usual = { Host: new URL(target.origin).host, 'User-Agent': 'unifi-fleet wrk' };
  const routes = run.routes.map(({ weight, variants, captures }) => ({
    weight,
    captures,
    requests: variants.map((request) => {
      const secrets = credentials(request.path);
      const merged = Object.entries(mergeHeaders(usual, request.headers, secrets));
      // The script adds the credentials that are renewed.
      const kept = merged.filter(([name]) => !renewal || !Object.hasOwn(secrets, name));
      return serialise({ ...request, headers: Object.fromEntries(kept) });
    }),
  }));
  // Last of all, since wrk itself checks no certificate.
  const address = await reach(target, run.carriesSecrets, rule, context);
  const job = {
    ...address,
    threads: load.threads,
    inspectReplies: true,
    routes,
    renewedHeaders: renewal && credentials('/'),
  };
  const inspectReplies =
    input.count_statuses ||
    hasGate(input) ||
    isFlow(routes) ||
    renewal !== undefined ||
    (await needsInspection(run, job, context));
  const figures = await runWrk(target.origin, load, { ...job, inspectReplies }, context, renewal);
  return { figures, renewal };
}

/** Sends one round of the requests, to learn whether wrk alone would miscount their replies. */
async function needsInspection({ target, load }: LoadTest, job: WrkJob, context: Context) {
  const maxReplies = job.routes.reduce((sum, { weight }) => sum + weight, 0);
  const lightest = { ...load, threads: 1, connections: 1, duration_seconds: 1 };
  const quiet = { ...context, progress: () => undefined };
  const figures = await runWrk(target.origin, lightest, { ...job, threads: 1, maxReplies }, quiet);
  return figures.requests < maxReplies || closeDelimitedReplies(figures) > 0;
}

async function authenticate(
  { target: { controller }, routes, login, rule, credentials }: LoadTest,
  input: WrkInput,
  context: Context,
): Promise<{ credentials: Credentials; renewal?: LoginRenewal }> {
  // A URL that happens to be a controller's does not get its credentials.
  if (controller && input.controller !== undefined) {
    const paths = routes.flatMap(({ variants }) => variants.map(({ path }) => path));
    return { credentials: await controllerCredentials(controller, paths, context) };
  }
  if (!login) return { credentials: () => credentials };
  const logInUntil = (signal: AbortSignal) => logIn(login, input, rule, { ...context, signal });
  const session = await logInUntil(context.signal);
  const due = renewalInterval(session, input.login_renew_every) < input.duration;
  return {
    credentials: () => session.headers,
    ...(due && { renewal: new LoginRenewal(session, logInUntil, input.login_renew_every) }),
  };
}

function resultOf(
  { figures, renewal }: Awaited<ReturnType<typeof applyLoad>>,
  run: LoadTest,
  input: WrkInput,
) {
  const { url, target, load, baseline, skipped, routes } = run;
  const flow = isFlow(routes) ? flowResultOf(figures.flow, routes) : undefined;
  const measurement = measurementOf(
    figures,
    target.origin,
    input.count_statuses,
    flow?.captureErrors,
  );
  const alert = alertOf(measurement);
  const stall = stallOf(figures, load);
  const gates = judge(measurement, input, baseline, stall);
  return {
    ...(alert && { alert }),
    url,
    ...load,
    ...measurement,
    ...(flow && { flow: { completed: flow.completed, abandoned: flow.abandoned } }),
    ...(renewal && { login_renewals: renewal.count }),
    comparison: baseline ? compare(measurement, baseline) : null,
    gates,
    passed: gates.every((gate) => gate.passed),
    skipped,
    warnings: [
      ...caveatsOf(measurement, load, stall),
      ...(flow?.warnings ?? []),
      ...(renewal?.warnings ?? []),
      ...run.warnings,
    ],
  };
}
