// A change that is one request and no edit of settings: sounding, moving, switching, arming.
// Its diff, read-back and undo all come from the state before it and the state that it asks for.
import { setTimeout as sleep } from 'node:timers/promises';
import type * as z from 'zod';
import { compare } from '../../resources/read-back.ts';
import type { ConsoleContext } from '../../tool/context.ts';
import { diffFields } from '../../tool/diff.ts';
import { onlyStep, type Plan, type Verification } from '../../tool/plan.ts';
import { defineTool, type WriteTool } from '../../tool/tool.ts';
import type { Reversing } from '../../tool/undo.ts';
import type { ApiRequest } from '../../unifi/api.ts';
import { object } from '../../unifi/decode/fields.ts';
import type { JsonObject } from '../../util/values.ts';
import { onProtect, type ProtectMatch, protectOf, readObject, standingFor } from './api.ts';

/** A device takes a moment to report what it has done. */
const READ_BACK_PAUSES_MS = [250, 750, 1500];

export interface ProtectAction {
  summary: string;
  /** What it acts on, and is read back from. */
  subject: ProtectMatch;
  request: ApiRequest;
  /** The fields of `stateOf` that it sets. Without them it can only be accepted. */
  after?: JsonObject | undefined;
  /** Sends nothing where `after` already holds. */
  skipIfDone?: boolean;
  warnings?: string[];
  /** More fields for the result. */
  result?: JsonObject;
  undo: Reversing;
}

type Tool<Shape extends z.ZodRawShape> = WriteTool<'console', Shape, JsonObject, ProtectAction>;

interface Action<Shape extends z.ZodRawShape> extends Pick<
  Tool<Shape>,
  'name' | 'tier' | 'description' | 'tags' | 'input' | 'check' | 'conceal'
> {
  /** As the vendor's spec has it. */
  operation: string;
  order: (
    input: z.output<z.ZodObject<Shape>>,
    context: ConsoleContext,
  ) => ProtectAction | Promise<ProtectAction>;
  /** The part of the subject that the action changes, as flat fields. */
  stateOf?: (subject: JsonObject) => JsonObject;
  /** Completes the request with what depends on the clock, which a plan must not. */
  atSending?: (request: ApiRequest, input: z.output<z.ZodObject<Shape>>) => ApiRequest;
  /** The fields of the reply to return. By default, all. */
  fromReply?: (reply: JsonObject) => JsonObject;
}

export function defineAction<Shape extends z.ZodRawShape>(action: Action<Shape>) {
  const { operation, order, stateOf, atSending, fromReply, ...definition } = action;
  const observe = (subject: JsonObject, after: JsonObject) => {
    const state = stateOf?.(subject) ?? {};
    return Object.fromEntries(Object.keys(after).map((field) => [field, state[field] ?? null]));
  };

  return defineTool<'console', Shape, JsonObject, ProtectAction>({
    ...onProtect,
    ...definition,
    ...standingFor([operation]),
    async plan(input, context) {
      const data = await order(input, context);
      const { summary, subject, request, after, warnings } = data;
      const before = after && observe(subject.fields, after);
      const diff = before && diffFields(before, after);
      if (data.skipIfDone && diff?.length === 0) return { steps: [], unchanged: resultOf(data) };
      const target = { name: subject.name };
      return {
        steps: [{ summary, target, diff, request: shown(request), before, data }],
        warnings,
      };
    },
    async apply(plan, context, input) {
      const { data } = onlyStep(plan);
      const request = atSending?.(data.request, input) ?? data.request;
      const reply = object(await protectOf(context).request(request));
      return { ...(fromReply?.(reply) ?? reply), ...resultOf(data) };
    },
    async verify(plan, context): Promise<Verification> {
      const { data, before } = onlyStep(plan);
      const { subject, after } = data;
      if (!after) return { status: 'accepted' };
      const check = async () =>
        compare(observe(await readObject(context, subject.path), after), after, object(before));
      let verdict = await check();
      for (const pause of READ_BACK_PAUSES_MS) {
        if (verdict.status === 'verified') break;
        await sleep(pause, undefined, { signal: context.signal });
        verdict = await check();
      }
      return verdict;
    },
    undo: {
      reverse(plan: Plan<ProtectAction>) {
        const { undo, after } = onlyStep(plan).data;
        return typeof undo === 'string' ? undo : { expect: after, ...undo };
      },
    },
  });
}

const resultOf = ({ subject: { id, name }, result }: ProtectAction) => ({ id, name, ...result });

const shown = ({ method = 'GET', path, body }: ApiRequest) => ({ method, path, body });

export const post = ({ path }: ProtectMatch, below: string, body?: JsonObject): ApiRequest => ({
  method: 'POST',
  path: `${path}/${below}`,
  body,
});
