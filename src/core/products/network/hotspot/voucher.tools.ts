// Vouchers come and go in batches, which no other resource does.
import * as z from 'zod';
import {
  type Collection,
  listOfAll,
  openCollection,
  requireId,
} from '../../../resources/collection.ts';
import { compare } from '../../../resources/read-back.ts';
import { filterInput } from '../../../resources/read-tools.ts';
import { nameOf, operationsOf } from '../../../resources/resource.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { diffFields } from '../../../tool/diff.ts';
import { wayFor } from '../../../tool/needs.ts';
import { onlyStep, type Plan, shownRequest, type Step } from '../../../tool/plan.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { classicCommand } from '../../../unifi/api-router.ts';
import type { ApiRequest } from '../../../unifi/api.ts';
import { objects } from '../../../unifi/decode/fields.ts';
import { listed } from '../../../util/choose.ts';
import { counted } from '../../../util/counted.ts';
import { invalid, toUnifiError, UnifiError } from '../../../util/errors.ts';
import { rowsNamed } from '../../../util/untrusted-text.ts';
import { type JsonObject, withoutBlanks } from '../../../util/values.ts';
import { onSite } from '../modules.ts';
import { vouchers } from './voucher.resource.ts';
import { classicLimits, limitInputs, limitsOf, timeLimit } from './guest-limits.ts';

/** As many ids as keep a request's address short. */
const IDS_PER_REQUEST = 40;
const DAY_SECONDS = 86_400;

const backing = (method: string) => ({
  needs: vouchers.needs,
  operations: operationsOf(vouchers, method),
});

/** By id, how many guests have used each. An undo must not take a code from a guest. */
const usesOf = (rows: JsonObject[]) =>
  Object.fromEntries(
    rows.map((row) => [`uses of ${nameOf(vouchers, row)}`, row.authorizedGuestCount]),
  );

export const createVouchers = defineTool({
  ...onSite,
  name: 'create_vouchers',
  tier: 'write',
  description:
    'Create hotspot vouchers, and return their codes. By default, one guest for one day.',
  tags: [...vouchers.tags, 'generate', 'print', 'issue'],
  fields: vouchers.fields,
  ...backing('POST'),
  input: {
    count: z.int().min(1).max(1000).default(1).describe('How many'),
    name: z.string().trim().min(1).default('Voucher').describe('A note, the same on each'),
    duration_seconds: timeLimit('How long each lasts from its first use (default: 1d)'),
    guests: z.int().min(0).default(1).describe('How many guests may use each; 0 for any number'),
    ...limitInputs,
  },
  async plan({ count, name, guests, duration_seconds = DAY_SECONDS, ...rest }, context) {
    const collection = await openCollection(vouchers, context);
    const limits = limitsOf({ duration_seconds, ...rest });
    const terms = { name, ...limits, ...(guests > 0 && { authorizedGuestLimit: guests }) };
    const request: ApiRequest =
      collection.way === 'classic'
        ? classicCommand(context.site, 'hotspot', 'create-voucher', {
            n: count,
            note: name,
            quota: guests,
            expire: limits.timeLimitMinutes,
            ...classicLimits(limits),
          })
        : { method: 'POST', path: collection.path(), body: { count, ...terms } };
    const step = {
      summary: `Create ${counted(count, 'voucher')} named ${name}`,
      target: { name },
      diff: diffFields({}, terms),
      request: shownRequest(request),
      data: { request, count, terms },
    };
    return { steps: [step] };
  },
  async apply(plan, context) {
    const { request, terms } = onlyStep(plan).data;
    const collection = await openCollection(vouchers, context);
    if (collection.way === 'classic') return listOf(await issueClassic(collection, request, terms));
    return listOf(objects((await collection.send(request)).vouchers));
  },
  async verify(plan, context, { data }) {
    const { count, terms } = onlyStep(plan).data;
    const ids = new Set(data.map(({ id }) => id));
    const made = (await listOfAll(vouchers, context)).filter(({ id }) => ids.has(id));
    return compare({ ...made[0], count: made.length }, { ...terms, count });
  },
  undo: {
    reverse: () => 'Its reply was lost, so its vouchers are not known. See `unifi voucher list`.',
    afterApply(_, result) {
      const made = objects(result.data);
      const input = { voucher_ids: made.map(({ id }) => id) };
      return { tool: 'delete_vouchers', input, expect: usesOf(made) };
    },
  },
});

/** The classic API does not say which it made, so they are those that were not there before. */
async function issueClassic(collection: Collection, request: ApiRequest, { name }: JsonObject) {
  const old = new Set((await collection.list()).data.map(({ id }) => id));
  await collection.send(request);
  try {
    return (await collection.list()).data.filter((row) => !old.has(row.id) && row.name === name);
  } catch (error) {
    throw partly('The vouchers were made, but could not be listed.', error);
  }
}

function partly(what: string, error: unknown): UnifiError {
  const { code, message } = toUnifiError(error);
  return new UnifiError(code, `${what} ${message}`, {
    hint: 'See what is there now with `unifi voucher list`.',
  });
}

const selection = {
  expired: z.boolean().optional().describe('Only those that have expired'),
  name: z.string().trim().min(1).optional().describe('Only those with this name'),
  voucher_ids: z.array(z.string()).optional().describe('Only those with these ids'),
  filter: filterInput,
};

type Deleting = { request: ApiRequest; ids: unknown[] };

export const deleteVouchers = defineTool({
  ...onSite,
  name: 'delete_vouchers',
  tier: 'destructive',
  description:
    'Delete many hotspot vouchers: the expired ones, a batch by name, or those that match a filter. Only those in the plan are deleted.',
  tags: [...vouchers.tags, 'prune', 'revoke', 'clean up', 'bulk'],
  ...backing('DELETE'),
  input: selection,
  check(input) {
    if (Object.keys(withoutBlanks(input)).length > 0) return;
    throw invalid('Say which vouchers.', 'Give --expired, --name, --voucher-ids or --filter.');
  },
  async plan({ expired, name, voucher_ids, filter }, context): Promise<Plan<Deleting>> {
    if (filter)
      await wayFor(
        { integration: vouchers.integration?.filterSince },
        context,
        'filtering vouchers',
      );
    const collection = await openCollection(vouchers, context);
    const ids = voucher_ids && new Set<unknown>(voucher_ids);
    const { data } = await collection.list({}, filter);
    const doomed = (name === undefined ? data : rowsNamed(data, name))
      .filter((row) => expired === undefined || row.expired === expired)
      .filter((row) => ids?.has(row.id) ?? true);
    const size = collection.way === 'classic' ? 1 : IDS_PER_REQUEST;
    const steps = Array.from({ length: Math.ceil(doomed.length / size) }, (_, at) =>
      deleting(doomed.slice(at * size, (at + 1) * size), collection, context),
    );
    return { steps, unchanged: { deleted: 0 } };
  },
  async apply({ steps }, context) {
    const collection = await openCollection(vouchers, context);
    const total = steps.flatMap(({ data }) => data.ids).length;
    let deleted = 0;
    for (const { data } of steps) {
      await collection.send(data.request).catch((error: unknown) => {
        throw deleted === 0 ? error : partly(`Only ${deleted} of ${total} were deleted.`, error);
      });
      deleted += data.ids.length;
      context.progress({ done: deleted, total });
    }
    return { deleted };
  },
  async verify({ steps }, context) {
    const ids = new Set(steps.flatMap(({ data }) => data.ids));
    const left = (await listOfAll(vouchers, context)).filter(({ id }) => ids.has(id));
    if (left.length === 0) return { status: 'verified' };
    return { status: 'mismatch', detail: `These are still there: ${codesOf(left)}.` };
  },
  undo: "A voucher's code cannot be made again.",
});

const codesOf = (rows: JsonObject[]) => listed(rows.map((row) => nameOf(vouchers, row)));

/** By id and not by the caller's filter, which might match more by now than the plan showed. */
function deleting(
  rows: JsonObject[],
  collection: Collection,
  context: SiteContext,
): Step<Deleting> {
  const ids = rows.map((row) => requireId(collection, row));
  const query = { filter: `id.in(${ids.join(',')})` };
  const request: ApiRequest = collection.adapter?.removal(ids[0] ?? '', context) ?? {
    method: 'DELETE',
    path: collection.path(),
    query,
  };
  return {
    summary: `Delete ${counted(rows.length, 'voucher')}: ${codesOf(rows)}`,
    target: { name: counted(rows.length, 'voucher') },
    request: shownRequest(request),
    precondition: ids,
    before: usesOf(rows),
    data: { request, ids },
  };
}
