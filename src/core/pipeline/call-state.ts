import { type Principal, roleAllows } from '../auth/principal.ts';
import { Fleet } from '../fleet/fleet.ts';
import type { Target } from '../fleet/model.ts';
import type { SweepRequest } from '../fleet/selection.ts';
import type { Runtime } from '../platform/runtime.ts';
import { storeService } from '../platform/store/service.ts';
import { requireSecretsMayLeave } from '../tool/attendance.ts';
import type { Caller, CallRequest, Outcome } from '../tool/caller.ts';
import type { Context, Contexts } from '../tool/context.ts';
import type { Controls } from '../tool/controls.ts';
import type { TargetKind, ToolEntry } from '../tool/entry.ts';
import type { Arguments } from '../tool/validate.ts';
import type { CallScope } from '../unifi/api.ts';
import { UnifiError } from '../util/errors.ts';
import { redact } from '../util/redact.ts';
import type { JsonObject } from '../util/values.ts';
import type { CallAuditor } from './call-auditor.ts';
import { contextAt } from './context-at.ts';
import { inlineFile } from './inline-file.ts';

interface CallParts extends Arguments {
  runtime: Runtime;
  caller: Caller;
  request: CallRequest;
  principal: Principal;
  auditor: CallAuditor;
  entry: ToolEntry;
  callTool: (runtime: Runtime, caller: Caller, request: CallRequest) => Promise<Outcome>;
}

interface Bounds {
  /** True only while a confirmed and audited plan is being applied. */
  mayWrite?: boolean;
  signal?: AbortSignal;
  aroundWrite?: CallScope['aroundWrite'];
}

/** One validated and authorised call, and the contexts that it hands to its tool. */
export class Call {
  readonly runtime: Runtime;
  readonly caller: Caller;
  readonly request: CallRequest;
  readonly principal: Principal;
  readonly auditor: CallAuditor;
  readonly entry: ToolEntry;
  readonly given: JsonObject;
  readonly input: JsonObject;
  readonly controls: Controls;
  /** The site that a read fell to by default, where its console has others. */
  assumedSite: string | undefined;
  /** The exit code that the tool which applied a change gives its result. */
  exitCode: number | undefined;
  readonly #parts: CallParts;
  #fleet: Promise<Fleet> | undefined;

  constructor(parts: CallParts) {
    this.runtime = parts.runtime;
    this.caller = parts.caller;
    this.request = parts.request;
    this.principal = parts.principal;
    this.auditor = parts.auditor;
    this.entry = parts.entry;
    this.given = parts.given;
    this.input = parts.input;
    this.controls = parts.controls;
    this.#parts = parts;
  }

  /** Plans and read-backs must see the controller as it is, and never the cache. */
  get servesAWrite(): boolean {
    return this.entry.mutates || this.#parts.request.servesAWrite === true;
  }

  get selection(): SweepRequest {
    const { controller, controllers, console_id, site_id, sites, labels, exclude } = this.controls;
    const named = [...(controller ? [controller] : []), ...(controllers ?? [])];
    return {
      controllers: named.length > 0 ? named : undefined,
      console: console_id,
      site: site_id,
      sites,
      labels,
      labelsIn: this.controls.label_in,
      labelsNot: this.controls.label_not,
      exclude,
      timeoutSeconds: this.controls.timeout_seconds,
      deadlineSeconds: this.controls.deadline_seconds,
    };
  }

  context({ mayWrite = false, signal = this.request.signal, aroundWrite }: Bounds = {}): Context {
    const { runtime, caller, principal, request, auditor, callTool } = this.#parts;
    const { inspector } = request;
    return {
      runtime,
      settings: runtime.settings,
      caller,
      principal,
      callId: auditor.callId,
      signal,
      store: () => runtime.use(storeService),
      fleet: async () => {
        this.#fleet ??= Fleet.open(runtime, principal.scope.labels, { signal, mayWrite: false });
        return (await this.#fleet).within({ signal, mayWrite, aroundWrite, inspector });
      },
      progress: (progress) => request.onProgress?.(progress),
      emit: request.onRow && ((row) => request.onRow?.(redact(row))),
      deliver: (file) => (request.onFile ?? inlineFile(runtime.settings))(file),
      reveal: async (what) => {
        this.allowRevealing(what);
        if (!auditor.attempted) await auditor.attempt();
      },
      call: async (tool, input, options) => {
        // The person has answered for the whole, and is not asked again for its parts.
        const unattended = { ...caller, ask: undefined };
        const outcome = await callTool(runtime, unattended, {
          tool,
          arguments: input,
          signal: options?.signal ?? signal,
          readsOnly: !mayWrite,
          servesAWrite: this.servesAWrite,
          parentId: options?.parentId ?? auditor.callId,
          onFile: options?.onFile,
          inspector: options?.inspector ?? inspector,
        });
        return outcome.result;
      },
    };
  }

  /** The context that the tool's kind of target promises. */
  contextFor(target: Target | undefined, bounds?: Bounds): Promise<Contexts[TargetKind]> {
    return contextAt(this.context(bounds), this.entry.target, target, this.selection);
  }

  /** `fleet` must be limited to this caller's labels. */
  useFleet(fleet: Fleet): void {
    this.#fleet = Promise.resolve(fleet);
  }

  /** Makes the next context read the registry again. */
  forgetFleet(): void {
    this.#fleet = undefined;
  }

  /** Throws unless this caller, by this route, may be given what is not redacted. */
  allowRevealing(what: string): void {
    requireSecretsMayLeave(this.context(), what);
    if (this.#parts.request.readsOnly) {
      throw new UnifiError('forbidden', `A plain read cannot reveal ${what}.`, {
        hint: `Call ${this.entry.name} by its own name, or through call_write_tool.`,
      });
    }
    if (!roleAllows(this.#parts.principal.role, 'destructive')) {
      throw new UnifiError('forbidden', `Revealing ${what} needs the admin role.`, {
        hint: 'Ask a fleet-admin for a token with the admin role.',
      });
    }
    this.auditor.revealed = what;
  }
}
