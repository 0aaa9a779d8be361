// Turns planned calls into the steps of a rollout.
import { hash, randomUUID } from 'node:crypto';
import type { Target } from '../../fleet/model.ts';
import { keyOf } from '../../fleet/place-key.ts';
import type { PlannedCall } from '../../pipeline/index.ts';
import type { FieldChange } from '../../tool/diff.ts';
import type { Preview } from '../../tool/plan.ts';
import { REDACTED } from '../../util/redact.ts';
import type { JsonObject } from '../../util/values.ts';
import type { Payload, PlannedStep } from './model.ts';

type Shown = Pick<Preview, 'changes' | 'warnings' | 'risks' | 'names' | 'raw'>;

/** What `planCall` returns is one. A call that is planned in its turn has a preview made for it. */
export interface RolloutCall {
  call: PlannedCall;
  preview: Shown;
  reversible: boolean;
  revokesAccess?: boolean;
  dropsClients?: boolean;
}

/** A call with no plan id, which is planned when its turn comes. */
export function unplannedCall(tool: string, input: JsonObject, target?: Target): PlannedCall {
  const place = target ? keyOf(target) : null;
  return { id: randomUUID(), tool, input, target: place, tier: 'destructive', dependsOn: [] };
}

/** One after another, in the order given. A call with nothing to change is left out. */
export function stepsOf(calls: RolloutCall[]): PlannedStep[] {
  return calls.filter(({ preview }) => preview.changes.length > 0).map(stepOf);
}

function stepOf(planned: RolloutCall, stage: number) {
  const { call, preview, reversible, revokesAccess, dropsClients = false } = planned;
  const { changes, warnings, risks, names = {} } = preview;
  const { id, tool, input, dependsOn, planId } = call;
  const diff = withNames(
    changes.flatMap((change) => change.diff ?? []),
    names,
  );
  const shown = planId && hashOfShown(preview);
  return {
    stage,
    change: {
      name: [...new Set(changes.map(({ target }) => target.name))].join(', '),
      summary: changes.map(({ summary }) => summary).join('; '),
      data: null,
      call: { id, tool, dependsOn, reversible, diff, shown, dropsClients },
    },
    secret: call,
    planId,
    identity: planId ?? [tool, input],
    ...(!shown && requestsOf(preview)),
    warnings: warnings.filter((warning) => !risks?.includes(warning)),
    risks,
    revokesAccess: revokesAccess === true || replacesSecret(diff),
  } satisfies PlannedStep;
}

const ID = /^([\da-f]{24}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{2}(:[\da-f]{2}){5})$/i;

/** Where a change has no diff, its request alone holds values such as a guest's limits. */
function requestsOf({
  changes,
  raw,
  names = {},
}: Shown): Pick<PlannedStep, 'payloads' | 'request'> {
  // The summary names the object. Its id would set every site apart, unless the user wrote it.
  const portable = (_: string, value: unknown) =>
    typeof value === 'string' && !raw && ID.test(value) ? (names[value] ?? '<id>') : value;
  const payloads = changes.flatMap(({ diff, request }): Payload[] => {
    if (!request || diff?.length) return [];
    const [, query] = /\?(.*)/s.exec(request.path) ?? [];
    const { body } = request;
    if (query === undefined && body === undefined) return [];
    return [JSON.parse(JSON.stringify({ query, body }, portable)) as Payload];
  });
  if (payloads.length === 0) return {};
  return { payloads, request: changes.length === 1 ? changes[0]?.request : undefined };
}

/** Undefined where a change has no diff, since its summary does not say all that it does. */
export function hashOfShown({ changes, risks = [] }: Shown): string | undefined {
  if (!changes.every(({ diff }) => diff?.length)) return undefined;
  const shown = changes.map(({ summary, diff }) => [summary, diff]);
  return hash('sha256', JSON.stringify([shown, risks]), 'base64url');
}

/** Ids differ at every site, so only with names can two sites' changes be seen to be the same. */
function withNames(diff: FieldChange[], names: Record<string, string>): FieldChange[] {
  const named = (_: string, value: unknown) =>
    typeof value === 'string' && Object.hasOwn(names, value) ? names[value] : value;
  return JSON.parse(JSON.stringify(diff, named)) as FieldChange[];
}

function replacesSecret(diff: FieldChange[]): boolean {
  const isUpdate = diff.some(({ from }) => from !== undefined && from !== null);
  return isUpdate && diff.some(({ to }) => JSON.stringify(to ?? null).includes(REDACTED));
}
