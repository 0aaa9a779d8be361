// What a door hands to the pipeline, and what it gets back.
import type { Readable } from 'node:stream';
import type { Channel, Principal } from '../auth/principal.ts';
import type { Tier } from '../platform/roles.ts';
import type { PlaceKey } from '../platform/store/tables/history.ts';
import type { ReadInspector } from '../unifi/api.ts';
import { UnifiError } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import type { ToolEntry } from './entry.ts';
import type { ExpectedOutage, Preview } from './plan.ts';

/** The controller chosen for later calls: a preference on the CLI, the session's over MCP. */
export interface Selection {
  get(): Promise<string | undefined>;
  set(name: string | undefined): Promise<void>;
}

interface HowToAsk {
  /** Asks for the target's name to be typed, where a plain yes is too easy to give. */
  typed: boolean;
  /** Whether the call carried `confirm`. */
  confirmed: boolean;
  /** A later answer does not count. */
  lapseSeconds?: number | undefined;
}

type Question = (preview: Preview, how: HowToAsk) => Promise<boolean>;

/**
 * Thrown by a `Question` whose answer will come with a repeat of the call. Only that repeat is
 * audited and counted.
 */
export class AnswerPending extends UnifiError {
  constructor() {
    super('confirmation_required', 'The plan awaits an answer.');
  }
}

/** What a command line on another machine brings to a call. */
interface RemoteCommandLine {
  /** Whether it has a person to prompt. */
  interactive: boolean;
  /** Its own UNIFI_CONTROLLER. */
  controller: string | undefined;
  /** Its own values for the `env:NAME` references in the arguments. */
  variables: Map<string, string>;
  warn(message: string): void;
}

export interface Caller {
  channel: Channel;
  /** Asked for every call, so a change of role or a revocation holds from the next one. */
  identify(): Promise<Principal>;
  sessionId?: string | undefined;
  /** Absent where there is no session to remember it in. */
  selection?: Selection | undefined;
  /** Puts a plan to a person, where there is one. The confirmation policy decides when. */
  ask?: Question | undefined;
  /** It plans only to learn whether a change that was sent took effect, so it may compare secrets. */
  readsBack?: boolean | undefined;
  /** Set for `unifi` run against this server. Its channel is `http`. */
  remote?: RemoteCommandLine | undefined;
}

/**
 * Whether a person or a script, and not a model, reads the result. To ask whether the caller is on
 * this machine, and so may name its paths, compare the channel with `cli`.
 */
export function isCommandLine({
  channel,
  remote,
}: {
  channel: Channel;
  remote?: unknown;
}): boolean {
  return channel === 'cli' || Boolean(remote);
}

/** Whether a person is there to read a plan that `--confirm` has not answered already. */
export function canPrompt({ ask, remote }: Caller): boolean {
  return ask !== undefined && (remote?.interactive ?? true);
}

/** Tells whoever made the call of a problem that does not fail it. */
export function warnCaller(
  { caller, runtime }: { caller: Caller; runtime: { warn(message: string): void } },
  message: string,
): void {
  (caller.remote ?? runtime).warn(message);
}

export interface Progress {
  done: number;
  total: number;
  message?: string;
}

/** A file that a tool produces. Its name is the caller's to choose, never the server's. */
export interface OutgoingFile {
  contentType: string;
  body: Readable;
}

export interface CallRequest {
  tool: string;
  arguments: JsonObject;
  /** The pipeline's arguments, such as `confirm`, where the door has them apart. They win. */
  controls?: JsonObject | undefined;
  signal: AbortSignal;
  /** Set by a dispatcher that promises to change nothing and reveal nothing. */
  readsOnly?: boolean | undefined;
  /** Set on the calls that a mutating tool makes. */
  servesAWrite?: boolean | undefined;
  parentId?: string | undefined;
  /** Sees every read that the call sends, so the cache does not answer it. */
  inspector?: ReadInspector | undefined;
  /** A stored target, in place of the arguments that name one. */
  target?: PlaceKey | undefined;
  /** For a part of a change that was confirmed as a whole: the highest tier that was agreed to. */
  confirmedTier?: Tier | undefined;
  /** For a caller that must have the call's id on record before the call is made. */
  callId?: string | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Takes the warnings of a confirmed plan, before it is applied. They are in the result too. */
  onWarnings?: ((warnings: string[]) => Promise<void>) | undefined;
  /** Runs once a plan is agreed, before it is journaled or sent. Throwing calls the change off. */
  beforeApply?: ((preview: Preview, outage?: ExpectedOutage) => Promise<void>) | undefined;
  /** Takes the rows of a tool that follows a stream, as they arrive. */
  onRow?: ((row: JsonObject) => void) | undefined;
  /** Saves a file and describes where it went. Without this, files come back inline. */
  onFile?: ((file: OutgoingFile) => Promise<JsonObject>) | undefined;
}

export interface Outcome {
  tool: ToolEntry;
  /** Redacted, unless secrets were asked for and allowed. */
  result: JsonObject;
  /** True where `result` is a preview. */
  previewed: boolean;
  /** The site that answered, where none was named and there are others. */
  assumedSite?: string | undefined;
  exitCode: number;
}
