// Sends a call to one of the servers that offer its tool, and to another where that is safe.
import { GATEWAY_STRATEGY } from '../../platform/settings/gateway.ts';
import type { Context } from '../../tool/context.ts';
import { UnifiError } from '../../util/errors.ts';
import { redact } from '../../util/redact.ts';
import type { JsonObject } from '../../util/values.ts';
import { routes } from './config.ts';
import type { UpstreamAnswer } from './connection.ts';
import { AnswerRefused, ServerFailure } from './failure.ts';
import { admit, answered, breakerOf, failed, HEALTH, type UpstreamHealth } from './health.ts';
import type { Offer } from './offers.ts';
import { inOrder } from './order.ts';
import { poolService } from './pool.ts';

const LONGEST_ERROR = 4000;

interface Candidate extends Offer {
  name: string;
  health: UpstreamHealth;
}

export interface Dispatch {
  tool: string;
  offers: Offer[];
  input: JsonObject;
  mutates: boolean;
}

export async function dispatch(call: Dispatch, context: Context): Promise<JsonObject> {
  const { runtime } = context;
  const pool = await runtime.use(poolService);
  const failures: ServerFailure[] = [];
  for (const { upstream, remote, health } of await candidates(call, context)) {
    if (!(await admit(runtime, upstream, health))) {
      const message = `${upstream.name} is paused after ${health.failures} failures in a row.`;
      failures.push(new ServerFailure('unavailable', message, false));
      continue;
    }
    try {
      const { answer, ms } = await pool.call(upstream, remote, call.input, context);
      await answered(runtime, upstream, ms);
      for (const { message } of failures) runtime.warn(message);
      return resultOf(upstream.name, answer);
    } catch (error) {
      if (error instanceof AnswerRefused) {
        await answered(runtime, upstream);
        throw call.mutates ? outcomeUnknown(error, upstream.name) : error;
      }
      if (!(error instanceof ServerFailure)) throw error;
      await failed(runtime, upstream, error.message);
      if (call.mutates && error.mayHaveArrived) throw outcomeUnknown(error, upstream.name);
      failures.push(error);
    }
  }
  throw noneAnswered(call.tool, failures);
}

async function candidates({ tool, offers }: Dispatch, context: Context): Promise<Candidate[]> {
  const store = await context.store();
  const rows = await store.read
    .selectFrom('upstreams')
    .select(['id', ...HEALTH])
    .execute();
  const all = offers.flatMap((offer) => {
    const health = rows.find(({ id }) => id === offer.upstream.id);
    return health ? [{ ...offer, name: offer.upstream.name, health }] : [];
  });
  if (all.length < 2) return all;

  const { turn } = await store.write((writer) =>
    writer
      .insertInto('route_turns')
      .values({ tool, turn: 0 })
      .onConflict((conflict) =>
        conflict.column('tool').doUpdateSet((row) => ({ turn: row('route_turns.turn', '+', 1) })),
      )
      .returning('turn')
      .executeTakeFirstOrThrow(),
  );
  const rules = await routes.read(context.runtime);
  const strategy = context.settings.get(GATEWAY_STRATEGY);
  // Servers with an open breaker are left out of the rotation, or their whole share would go to the
  // next server.
  const paused = all.filter(({ health }) => breakerOf(health) === 'open');
  const available = all.filter((candidate) => !paused.includes(candidate));
  return [...inOrder(available, { tool, rules, strategy, turn }), ...paused];
}

function resultOf(server: string, { isError, ...answer }: UpstreamAnswer): JsonObject {
  if (!isError) return { server, ...answer };
  const text = answer.content.map((block) => redact(block.text ?? '', 'foreign')).join(' ');
  throw new UnifiError('api_error', `${server} answered: ${text.slice(0, LONGEST_ERROR)}`, {
    hint: "This is the tool's own error. Check the arguments against its description.",
    details: { server },
  });
}

function outcomeUnknown({ code, message }: UnifiError, server: string): UnifiError {
  return new UnifiError(code, `${message} The call may have arrived, so it was not sent again.`, {
    hint: `Check on ${server} whether it took effect before you repeat it.`,
    details: { server, may_have_applied: true },
  });
}

function noneAnswered(tool: string, failures: ServerFailure[]): UnifiError {
  const [first] = failures;
  if (first && failures.length === 1) return first;
  const reasons = failures.map(({ message }) => message).join(' ');
  return new ServerFailure('unavailable', `No server answered ${tool}. ${reasons}`, false);
}
