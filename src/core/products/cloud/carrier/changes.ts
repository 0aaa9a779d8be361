// The requests that change a subscriber, and the vendor's rules for sending them again.
import type { AccountContext } from '../../../tool/context.ts';
import type { FieldChange } from '../../../tool/diff.ts';
import type { ApiRequest } from '../../../unifi/api.ts';
import { object } from '../../../unifi/decode/fields.ts';
import { recordIn } from '../../../unifi/envelope.ts';
import { orElse, UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { changesTo, getRecord } from '../account.ts';
import { Directory, PAGE_SIZE, subscriberPath, SUBSCRIBERS } from './directory.ts';

export interface SubscriberChange {
  method: NonNullable<ApiRequest['method']>;
  /** Below the subscriber's path. */
  endpoint: string;
  body?: JsonObject | undefined;
  /** The subscriber's fields once it is made. */
  outcome: JsonObject;
  idempotent?: boolean;
}

/** Carrier's own 503s mean that nothing was changed. A proxy's 503 promises nothing. */
const unprocessedCodes = ['write_conflict_retryable', 'host_directory_unavailable'];

const attach = (hostId: unknown): SubscriberChange => ({
  method: 'PUT',
  endpoint: '/host',
  body: { hostId },
  outcome: { hostId },
});

/** The vendor refuses a host among the other fields; it has a request of its own. */
export function edits({ hostId, ...fields }: JsonObject): SubscriberChange[] {
  const patch: SubscriberChange = { method: 'PATCH', endpoint: '', body: fields, outcome: fields };
  return [...(Object.keys(fields).length > 0 ? [patch] : []), ...(hostId ? [attach(hostId)] : [])];
}

export const isMade = (subscriber: JsonObject, { outcome }: SubscriberChange) =>
  changesTo(subscriber, outcome).length === 0;

/** A diff in which plans and hosts go by their names. */
export function namedDiff(directory: Directory, current: JsonObject, wanted: JsonObject) {
  return Promise.all(
    changesTo(current, wanted).map(async ({ field, from, to }): Promise<FieldChange> => {
      if (field !== 'planId' && field !== 'hostId') return { field, from, to };
      const named = async (id: unknown) => (await directory.nameOf(field, id)) ?? id;
      return { field: field.replace('Id', ''), from: await named(from), to: await named(to) };
    }),
  );
}

/**
 * After a server error, a timeout or a lost reply, only reading the subscriber shows whether the
 * change was made.
 */
function mayHaveWorked(error: unknown): error is UnifiError {
  if (!(error instanceof UnifiError) || error.code === 'interrupted') return false;
  const { status = 500, details } = error;
  if (unprocessedCodes.some((code) => code === details?.vendor_code)) return false;
  return status < 300 || status === 408 || status >= 500;
}

export async function send(
  context: AccountContext,
  id: string,
  change: SubscriberChange,
): Promise<JsonObject> {
  const { method, endpoint, body, idempotent } = change;
  const path = subscriberPath(id);
  const effect = idempotent ? 'idempotent' : 'write';
  try {
    const request = { method, path: path + endpoint, body, effect, unprocessedCodes } as const;
    const reply = await context.cloud.request(request);
    const { prevHostId } = object(reply);
    const subscriber = recordIn(reply, context.controller.name);
    return prevHostId === undefined ? subscriber : { ...subscriber, prevHostId };
  } catch (error) {
    // A repeated attach or detach is a conflict, though the state is the one that was asked for.
    const conflict = error instanceof UnifiError && error.status === 409;
    if (!conflict && !mayHaveWorked(error)) throw error;
    const subscriber = await orElse(getRecord(context, path), undefined);
    if (subscriber && isMade(subscriber, change)) return subscriber;
    throw error;
  }
}

/** Never sent twice, because the vendor would make a second subscriber with the same number. */
async function create(context: AccountContext, body: JsonObject, duplicates: Set<unknown>) {
  try {
    const request = { method: 'POST', path: SUBSCRIBERS, body, unprocessedCodes } as const;
    return recordIn(await context.cloud.request(request), context.controller.name);
  } catch (error) {
    if (!mayHaveWorked(error)) throw error;
    const newest = await orElse(new Directory(context).subscribers({}, PAGE_SIZE), []);
    const made = newest.find(
      ({ id, subscriberNumber }) =>
        subscriberNumber === body.subscriberNumber && !duplicates.has(id),
    );
    if (made) return made;
    const hint = 'It may yet have been created. Run this again, which checks before it creates.';
    throw new UnifiError(error.code, error.message, { hint, details: error.details });
  }
}

/**
 * Creates a subscriber and attaches its host. `duplicates` are the subscribers that already had its
 * number.
 */
export async function enrol(
  context: AccountContext,
  { hostId, ...body }: JsonObject,
  duplicates = new Set<unknown>(),
): Promise<JsonObject> {
  const subscriber = await create(context, body, duplicates);
  if (!hostId) return subscriber;
  return send(context, String(subscriber.id), attach(hostId)).catch((error: unknown) => {
    if (!(error instanceof UnifiError)) throw error;
    const number = String(body.subscriberNumber);
    throw new UnifiError(error.code, `${number} was created, without its host. ${error.message}`, {
      hint: 'Attach one with `unifi carrier subscriber attach-host`.',
      details: { ...error.details, subscriber_id: subscriber.id },
    });
  });
}
