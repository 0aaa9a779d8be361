import type { AuditEvent, AuditPlace } from '../audit/event.ts';
import type { AlsoWrite } from '../audit/log.ts';
import { TokenRefused } from '../auth/identity.ts';
import type { Principal } from '../auth/principal.ts';
import { placeOf, type Target } from '../fleet/model.ts';
import type { Tier } from '../platform/roles.ts';
import type { Runtime } from '../platform/runtime.ts';
import { AUDIT_FAIL_CLOSED } from '../platform/settings/audit.ts';
import { storeService } from '../platform/store/service.ts';
import type { Caller, CallRequest } from '../tool/caller.ts';
import type { ToolEntry } from '../tool/entry.ts';
import type { PreviewStep, Verification } from '../tool/plan.ts';
import { type ErrorCode, hasCode, messageOf, UnifiError } from '../util/errors.ts';
import { redact } from '../util/redact.ts';
import type { JsonObject } from '../util/values.ts';
import { AuditedArguments } from './audited-arguments.ts';

type Finding = Pick<AuditEvent, 'result' | 'error' | 'details'>;

/** The pipeline's own refusals. A controller's carry an HTTP status. */
const REFUSALS: ErrorCode[] = [
  'forbidden',
  'read_only',
  'local_only',
  'confirmation_required',
  'approval_required',
  'declined',
  'plan_changed',
];
const LONGEST_MESSAGE = 4096;
const LONGEST_DETAIL = 65_536;
/** It gives nothing away, and is needed most when the log is in trouble. */
const RUNS_UNRECORDED = 'verify_audit_chain';

/** Writes one call's audit records. */
export class CallAuditor {
  readonly callId: string;
  principal: Principal | undefined;
  target: Target | undefined;
  /** The controller that a plan is about, where the call has no target to resolve. */
  subject: string | undefined;
  /** What the call gives out unredacted, if anything. */
  revealed: string | undefined;
  /** How the change was confirmed, once it has been. */
  confirmation: string | undefined;
  /** The tool's tier, until a plan raises it. */
  tier: Tier;
  /** What goes with the outcome, if a change fails after its attempt. */
  onFailure: { details: JsonObject | undefined; also: AlsoWrite } | undefined;
  readonly #runtime: Runtime;
  readonly #caller: Caller;
  readonly #request: CallRequest;
  readonly #entry: ToolEntry;
  readonly #arguments: AuditedArguments;
  readonly #startedAt = performance.now();
  #attempted = false;

  constructor(
    runtime: Runtime,
    caller: Caller,
    request: CallRequest,
    entry: ToolEntry,
    callId: string,
  ) {
    this.#runtime = runtime;
    this.#caller = caller;
    this.#request = request;
    this.#entry = entry;
    this.tier = entry.tier;
    this.#arguments = new AuditedArguments(entry, request.arguments);
    this.callId = callId;
  }

  /** The secrets among the call's arguments. */
  get secrets(): string[] {
    return this.#arguments.secrets;
  }

  get attempted(): boolean {
    return this.#attempted;
  }

  /** Must be on record before the call may go on. False, with no record, if `also` says so. */
  async attempt(details?: JsonObject, also?: AlsoWrite): Promise<boolean> {
    try {
      this.#attempted = await this.#append({ result: 'attempt', details }, also);
      return this.#attempted;
    } catch (cause) {
      const problem = `The audit log cannot be written. ${messageOf(cause)}`;
      if (!this.#runtime.settings.get(AUDIT_FAIL_CLOSED) || this.#entry.name === RUNS_UNRECORDED) {
        this.#runtime.warn(problem);
        return this.#writeAlone(also);
      }
      const remedy = (cause instanceof UnifiError && cause.hint) || 'Fix the database error.';
      const otherwise = `${AUDIT_FAIL_CLOSED.name}=false allows calls that leave no record.`;
      throw new UnifiError('audit_unavailable', `${problem} Nothing was done.`, {
        hint: hasCode(cause, 'audit_unavailable') ? cause.hint : `${remedy} ${otherwise}`,
        cause,
      });
    }
  }

  /** The work is already done, so failing to record it is a warning and not a failed call. */
  async finished(finding: Finding, also?: AlsoWrite): Promise<boolean> {
    const durationMs = Math.round(performance.now() - this.#startedAt);
    return this.#append({ ...finding, durationMs }, also).catch((error: unknown) => {
      this.#runtime.warn(`Call ${this.callId} is missing its audit outcome. ${messageOf(error)}`);
      return this.#writeAlone(also);
    });
  }

  async failed({ code, message, status, cause }: UnifiError): Promise<void> {
    const unidentified = code === 'auth' && !this.principal;
    const refused = unidentified || (REFUSALS.includes(code) && status === undefined);
    // A write that names no single target is refused too, rather than mistyped.
    const denied = refused || (code === 'ambiguous' && this.#entry.mutates);
    const { details, also } = this.onFailure ?? {};
    if (!this.#attempted && !denied) {
      await this.#writeAlone(also);
      return;
    }
    if (cause instanceof TokenRefused) this.principal ??= cause.principal;
    const error = {
      code,
      message: this.#arguments.cleanMessage(message).slice(0, LONGEST_MESSAGE),
    };
    await this.finished({ result: this.#attempted ? 'error' : 'denied', error, details }, also);
  }

  /** The journal is kept even where the audit log cannot be, as with the wrong chain key. */
  async #writeAlone(also: AlsoWrite | undefined): Promise<boolean> {
    if (!also) return true;
    try {
      return await (await this.#runtime.use(storeService)).write(also);
    } catch (error) {
      this.#runtime.warn(`Call ${this.callId} is missing from the journal. ${messageOf(error)}`);
      return true;
    }
  }

  async #append(finding: Finding & { durationMs?: number }, also?: AlsoWrite): Promise<boolean> {
    const { auditService } = await import('../audit/log.ts');
    const log = await this.#runtime.use(auditService);
    const { tier } = this;
    const kind = tier === 'fleet-admin' ? 'admin' : 'tool_call';
    const approval = this.principal?.approval;
    const added = {
      ...(this.revealed && { revealed: this.revealed }),
      ...(this.confirmation && { confirmation: this.confirmation }),
      ...(approval && { approval_id: approval.id, approved_by: approval.by }),
    };
    const own = finding.details && abridged(this.#arguments.cleanDetails(finding.details));
    const details = Object.keys(added).length > 0 ? { ...own, ...redact(added) } : own;
    return log.append(
      {
        ...finding,
        callId: this.callId,
        parentId: this.#request.parentId,
        eventType: finding.result === 'denied' ? 'denied' : kind,
        operation: this.#entry.name,
        tier,
        principal: this.principal,
        door: this.#caller.channel,
        sessionId: this.#caller.sessionId,
        where: redact(this.#where()),
        parameters: this.#arguments.parameters,
        details,
      },
      also,
    );
  }

  #where(): AuditPlace {
    if (this.target) {
      const { controller, console, site } = this.target;
      const ids = { controllerId: controller.id, consoleId: console?.id, siteId: site?.shortName };
      return { ...placeOf(this.target), ...ids };
    }
    if (this.subject) return { controller: this.subject };
    // Refused before its target was resolved: record what it was aimed at.
    const given = { ...this.#request.arguments, ...this.#request.controls };
    const [controller, console, site] = ['controller', 'console_id', 'site_id'].map((name) => {
      const value = name in this.#entry.controls ? given[name] : undefined;
      return typeof value === 'string' ? value.slice(0, 256) : undefined;
    });
    return { controller, console, site };
  }
}

/** A plan may carry megabytes of request bodies. Past a limit, a record keeps only the summaries. */
function abridged(details: JsonObject): JsonObject {
  if (JSON.stringify(details).length <= LONGEST_DETAIL) return details;
  const { plan_id, steps, changes, verification } = details as {
    changes?: PreviewStep[];
    verification?: Verification;
  } & JsonObject;
  return {
    abridged: true,
    plan_id,
    steps,
    changes: changes?.map(({ summary }) => ({ summary: summary.slice(0, 1000) })),
    verification: verification && { status: verification.status },
  };
}
