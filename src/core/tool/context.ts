// What a tool is given to work with, by the kind of target that it declares.
import type { Principal } from '../auth/principal.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { Inclusion } from '../fleet/missing.ts';
import type { Console, Controller, Site } from '../fleet/model.ts';
import type { SweepRequest } from '../fleet/selection.ts';
import type { Runtime } from '../platform/runtime.ts';
import type { Settings } from '../platform/settings/settings.ts';
import type { Store } from '../platform/store/store.ts';
import type { CloudApi, ConsoleApi, ReadInspector } from '../unifi/api.ts';
import type { JsonObject } from '../util/values.ts';
import type { Caller, OutgoingFile, Progress } from './caller.ts';

export interface Context {
  runtime: Runtime;
  settings: Settings;
  caller: Caller;
  principal: Principal;
  callId: string;
  signal: AbortSignal;
  store: () => Promise<Store>;
  /** The controllers, consoles and sites that this caller may see, and the way to reach them. */
  fleet: () => Promise<Fleet>;
  progress: (progress: Progress) => void;
  /** Shows a row at once, where the door can. Undefined where rows must be returned instead. */
  emit: ((row: JsonObject) => void) | undefined;
  /** Hands over a file. The fields returned say where it went, or hold it inline. */
  deliver: (file: OutgoingFile) => Promise<JsonObject>;
  /** To be awaited before giving out what cannot be redacted. It checks the role, and audits. */
  reveal: (what: string) => Promise<void>;
  /** Runs another tool, under the same checks as any call. */
  call: (tool: string, input: JsonObject, options?: SubcallOptions) => Promise<JsonObject>;
}

interface SubcallOptions {
  signal?: AbortSignal;
  /** What the audit names as the parent, if not this call. */
  parentId?: string;
  /** Takes the file that the tool delivers. */
  onFile?: (file: OutgoingFile) => Promise<JsonObject>;
  inspector?: ReadInspector;
}

interface AimedContext extends Context {
  controller: Controller;
}

/** The caller may cover only some of the controller's sites. */
interface ControllerContext extends AimedContext {
  /** Lists afresh the sites that the caller sees and, with `--label`, asked for. */
  sites: () => Promise<Site[]>;
}

export interface AccountContext extends AimedContext {
  cloud: CloudApi;
}

export interface ConsoleContext extends AimedContext {
  console: Console;
  api: ConsoleApi;
}

export interface SiteContext extends ConsoleContext {
  site: Site;
}

export interface FleetContext extends Context {
  /** The part of the fleet that was asked for, to be passed to `sweep`. */
  selection: SweepRequest;
}

export interface Contexts {
  none: Context;
  controller: ControllerContext;
  /** A whole cloud account. */
  account: AccountContext;
  /** A whole console. */
  console: ConsoleContext;
  site: SiteContext;
  fleet: FleetContext;
}

export function including<C extends Pick<Context, 'fleet'>>(inclusion: Inclusion, context: C): C {
  return { ...context, fleet: async () => (await context.fleet()).including(inclusion) };
}
