// What a remote command line and its server add to MCP's `tools/call`. All of it travels in `_meta`
// and in one kind of notification. Each side ignores fields and events that it does not know.
import * as z from 'zod';
import { ROLES } from '../../core/platform/roles.ts';
import type { ControlName, TargetKind } from '../../core/tool/entry.ts';
import type { Preview } from '../../core/tool/plan.ts';
import { isObject, type JsonObject } from '../../core/util/values.ts';

export const COMMAND_LINE_KEY = 'unifi/command-line';
export const EVENT_METHOD = 'notifications/unifi/command-line';

/** Raised only for a change that the other side cannot ignore. */
export const REVISION = 1;

const jsonObject = z.custom<JsonObject>(isObject);

/** In the `_meta` of a request. */
export const commandLineRequest = z.object({
  revision: z.literal(REVISION),
  /** Whether a person can be prompted. */
  interactive: z.boolean(),
  controls: jsonObject.optional(),
  /** Asks for rows as they arrive. */
  follows: z.boolean().optional(),
  /** Asks for a file as a stream, and not inside the result. */
  savesFile: z.boolean().optional(),
  /** The values of the `env:NAME` references in the arguments. */
  variables: z.record(z.string(), z.string()).optional(),
  /** The choice of `controller use`. */
  selected: z.string().optional(),
  /** The caller's own settings. They can only narrow what its token allows. */
  controller: z.string().optional(),
  role: z.enum(ROLES).optional(),
  readOnly: z.boolean().optional(),
});

export type CommandLineRequest = z.output<typeof commandLineRequest>;

export const commandLineEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('progress'),
    done: z.number(),
    total: z.number(),
    message: z.string().optional(),
  }),
  z.object({ type: z.literal('warning'), message: z.string() }),
  z.object({ type: z.literal('plan-warnings'), warnings: z.array(z.string()) }),
  z.object({ type: z.literal('row'), row: jsonObject }),
  z.object({ type: z.literal('selected'), name: z.string().optional() }),
  z.object({ type: z.literal('file-start'), contentType: z.string() }),
  z.object({ type: z.literal('file-data'), base64: z.string() }),
  z.object({ type: z.literal('file-end') }),
]);

export type CommandLineEvent = z.output<typeof commandLineEvent>;

/** In the `_meta` of a result. It has one of `outcome`, `failure` and `question`. */
export const commandLineReply = z.object({
  /** The server's version of unifi. */
  version: z.string(),
  /** The result is the `structuredContent`. */
  outcome: z
    .object({
      tool: z.object({
        mutates: z.boolean(),
        target: z.custom<TargetKind>(),
        controls: z.custom<Record<string, ControlName>>(isObject),
      }),
      previewed: z.boolean(),
      assumedSite: z.string().optional(),
      exitCode: z.int(),
    })
    .optional(),
  /** The error is the `error` of the `structuredContent`. */
  failure: z.object({ exitCode: z.int() }).optional(),
  /** The plan behind the elicitation, for the command line to show in its own way. */
  question: z
    .object({
      plan: z.custom<Preview>(isObject),
      typed: z.boolean(),
      /** Whether the call carried `--confirm`. */
      confirmed: z.boolean(),
    })
    .optional(),
});

export type CommandLineReply = z.output<typeof commandLineReply>;
