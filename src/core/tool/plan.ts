import type { Tier } from '../platform/roles.ts';
import type { ApiRequest } from '../unifi/api.ts';
import { shownPath } from '../unifi/envelope.ts';
import { redact } from '../util/redact.ts';
import type { JsonObject } from '../util/values.ts';
import type { FieldChange, Sets } from './diff.ts';

/** What a step acts on. The pipeline fills in the call's controller, console and site. */
interface StepTarget {
  controller?: string;
  console?: string | null;
  site?: string;
  qualified_name?: string;
  /** What a person types to confirm a destructive step. */
  name: string;
}

/**
 * One change, as plain data. Its shown fields and `precondition` go into the plan's id, so they must come
 * out the same each time while the world stays the same: no clock, no random values.
 */
export interface Step<Data = undefined> {
  /** In the imperative: "Restart Lobby AP". */
  summary: string;
  target: StepTarget;
  diff?: FieldChange[];
  request?: { method: string; path: string; body?: unknown };
  /** The state that the step relies on. If it differs at confirmation, the plan has changed. */
  precondition?: unknown;
  /** The lists in this step's objects that the controller may give in any order. */
  sets?: Sets | undefined;
  /** The object as it was. Never shown. */
  before?: unknown;
  /** The id of the existing object that it acts on. */
  objectId?: string | undefined;
  /**
   * What it changes at the call's target. Changes that name the same object take turns. By default
   * this is the target's name, for a step that has a `diff` or a `before`.
   */
  objects?: string[];
  /** What it changes that all the console's sites share, such as an account. */
  consoleObjects?: string[];
  /** Whatever `apply` needs. Never shown. */
  data: Data;
}

/** What a change takes offline for a time. */
export interface ExpectedOutage {
  /** An undefined item means the whole site. */
  devices: ({ mac: string; name: string | null } | undefined)[];
  /** How long the call itself waits for them to come back. */
  seconds: number;
}

export interface Plan<Data = undefined> {
  /** With none, nothing is applied and the call says so. */
  steps: Step<Data>[];
  warnings?: string[];
  /** The change disconnects clients, so a rollout does not hold a fall in their number against it. */
  dropsClients?: boolean;
  /** A rollout mutes it while its step is under way. */
  outage?: ExpectedOutage;
  /** Warnings that make the change destructive, whatever its tool's tier. */
  risks?: string[] | undefined;
  /** A tier that the caller's role must allow, even where a preset or an undo waives the tool's own. */
  tier?: Tier;
  /** What the ids in the steps' diffs stand for. */
  names?: Record<string, string>;
  /** More fields for the preview. */
  preview?: JsonObject;
  /** More fields for the result of a plan with no steps. */
  unchanged?: JsonObject;
  /** The call id of the change that this reverses, which is marked as undone if this succeeds. */
  undoes?: string | undefined;
}

export type PreviewStep = Pick<Step, 'summary' | 'target' | 'diff' | 'request'>;

export interface Preview extends JsonObject {
  dry_run: true;
  operation: string;
  plan_id: string;
  target: Partial<StepTarget>;
  changes: PreviewStep[];
  names?: Record<string, string>;
  risks?: string[];
  /** The user wrote the requests, so they are the plan. */
  raw?: boolean;
  warnings: string[];
}

/** What reading back found. Until something is verified, it has only been accepted. */
export interface Verification {
  status: 'verified' | 'accepted' | 'mismatch';
  /** The fields that did not stick. */
  mismatches?: { field: string; expected: unknown; actual: unknown }[];
  detail?: string;
}

/** The step of a plan that has exactly one. */
export function onlyStep<Data>({ steps }: Plan<Data>): Step<Data> {
  const [step] = steps;
  if (!step || steps.length > 1) throw new Error(`Expected one step, not ${steps.length}.`);
  return step;
}

/** A request as a plan shows it. Its query may be all that narrows a DELETE, so it is shown too. */
export function shownRequest(request: ApiRequest) {
  const { method = 'GET', query = {}, body } = request;
  const path = shownPath(request);
  const pairs = Object.entries(redact(query)).flatMap(([name, value]) =>
    [value ?? []].flat().map((item) => `${name}=${String(item)}`),
  );
  return { method, path: pairs.length > 0 ? `${path}?${pairs.join('&')}` : path, body };
}
