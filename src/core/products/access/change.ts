// A change to Access that is one request. Its plan, read-back and undo all come from one description.
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { diffFields } from '../../tool/diff.ts';
import { onlyStep, shownRequest, type Verification } from '../../tool/plan.ts';
import { defineTool, type WriteTool } from '../../tool/tool.ts';
import type { Reversing } from '../../tool/undo.ts';
import type { ApiRequest } from '../../unifi/api.ts';
import type { JsonObject } from '../../util/values.ts';
import { type AccessContext, type AccessObject, onAccess, withAccess } from './api.ts';

/** A hub takes a moment to report what it has done. */
const READ_BACK_PAUSES_MS = [250, 750, 1500];

export interface AccessChange {
  summary: string;
  subject: AccessObject;
  request: ApiRequest;
  /** The subject's fields that it changes, as they are and as they are to be. */
  before?: JsonObject;
  after?: JsonObject;
  /** Nothing needs to be sent. */
  isDone?: boolean;
  /** Reads those fields, given the result. Without this, the change can only be accepted. */
  readBack?: (context: AccessContext, result: JsonObject) => Promise<JsonObject>;
  /** Sends `request`, where that needs more than the plan can know. It gives fields for the result. */
  send?: (context: AccessContext, request: ApiRequest) => Promise<JsonObject>;
  warnings?: string[];
  /** More fields for the result. */
  result?: JsonObject;
  /** For a tool whose `undo` is not a sentence. */
  reversal?: Reversing;
}

type ChangeTool<Shape extends z.ZodRawShape> = WriteTool<
  'console',
  Shape,
  JsonObject,
  AccessChange
>;

interface ChangeDefinition<Shape extends z.ZodRawShape> extends Omit<
  ChangeTool<Shape>,
  'module' | 'target' | 'plan' | 'apply' | 'verify' | 'undo'
> {
  change: (
    input: z.output<z.ZodObject<Shape>>,
    context: AccessContext,
  ) => AccessChange | Promise<AccessChange>;
  /** By default, the change's own `reversal`. */
  undo?: ChangeTool<Shape>['undo'];
}

export function defineChange<Shape extends z.ZodRawShape>({
  change,
  undo,
  ...definition
}: ChangeDefinition<Shape>) {
  return defineTool<'console', Shape, JsonObject, AccessChange>({
    ...onAccess,
    ...definition,
    async plan(input, context) {
      const data = await change(input, await withAccess(context));
      const { summary, subject, request, before, after, isDone, warnings } = data;
      if (isDone) return { steps: [], unchanged: resultOf(data), warnings };
      const step = {
        summary,
        target: { name: subject.name },
        diff: after && diffFields(before ?? {}, after),
        request: shownRequest(request),
        before,
        data,
      };
      return { steps: [step], warnings };
    },
    async apply(plan, context) {
      const { data } = onlyStep(plan);
      const { request, send = sendAsPlanned } = data;
      return { ...resultOf(data), ...(await send(await withAccess(context), request)) };
    },
    async verify(plan, context, result): Promise<Verification> {
      const { readBack, after = {} } = onlyStep(plan).data;
      if (!readBack) return { status: 'accepted' };
      const check = async () => {
        const found = await readBack(await withAccess(context), result);
        const mismatches = diffFields(after, found, '', 'all')
          .filter(({ field }) => field in after)
          .map(({ field, from, to }) => ({ field, expected: from, actual: to }));
        return mismatches.length > 0 ? { status: 'mismatch' as const, mismatches } : undefined;
      };
      let mismatch = await check();
      for (const pause of READ_BACK_PAUSES_MS) {
        if (!mismatch) break;
        await sleep(pause, undefined, { signal: context.signal });
        mismatch = await check();
      }
      return mismatch ?? { status: 'verified' };
    },
    undo: undo ?? {
      reverse: (plan) => onlyStep(plan).data.reversal ?? 'Make the opposite change.',
    },
  });
}

/** For a deletion: whether a fresh list still has the subject. */
export function removal(
  subject: AccessObject,
  list: (context: AccessContext) => Promise<AccessObject[]>,
) {
  return {
    subject,
    before: { exists: true },
    after: { exists: false },
    readBack: async (context: AccessContext) => ({
      exists: (await list(context)).some(({ id }) => id === subject.id),
    }),
  };
}

async function sendAsPlanned({ access }: AccessContext, request: ApiRequest): Promise<JsonObject> {
  await access.request(request);
  return {};
}

const resultOf = ({ subject: { id, name }, result }: AccessChange) => ({ id, name, ...result });
