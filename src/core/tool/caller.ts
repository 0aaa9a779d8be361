// What a door hands to the pipeline, and what it gets back.
import type { Readable } from 'node:stream';
import type { Channel, Principal } from '../auth/principal.ts';
import type { Tier } from '../platform/roles.ts';
import type { PlaceKey } from '../platform/store/tables/history.ts';
import type { JsonObject } from '../util/values.ts';
import type { ToolEntry } from './entry.ts';
import type { Preview } from './plan.ts';

/** The controller chosen for later calls: a preference on the CLI, the session's over MCP. */
export interface Selection {
  get(): Promise<string | undefined>;
  set(name: string | undefined): Promise<void>;
}

/** `typed` asks for the target's name to be typed, where a plain yes is too easy to give. */
type Question = (preview: Preview, how: { typed: boolean }) => Promise<boolean>;

export interface Caller {
  channel: Channel;
  /** Asked for every call, so a change of role or a revocation holds from the next one. */
  identify(): Promise<Principal>;
  sessionId?: string | undefined;
  /** Absent where there is no session to remember it in. */
  selection?: Selection | undefined;
  /** Puts a plan to a person, where there is one. The confirmation policy decides when. */
  ask?: Question | undefined;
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
  beforeApply?: ((preview: Preview) => Promise<void>) | undefined;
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
