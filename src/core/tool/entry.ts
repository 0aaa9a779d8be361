// A tool's metadata: all that is known of it without loading its code.
import type { Tier } from '../platform/roles.ts';
import type { Needs } from './needs.ts';

export type TargetKind = 'none' | 'controller' | 'account' | 'console' | 'site' | 'fleet';

/** The arguments that the pipeline adds to a tool. */
export type ControlName =
  | 'controller'
  | 'console_id'
  | 'site_id'
  | 'controllers'
  | 'sites'
  | 'labels'
  | 'label_in'
  | 'label_not'
  | 'exclude'
  | 'all_controllers'
  | 'all_sites'
  | 'timeout_seconds'
  | 'deadline_seconds'
  | 'show_secrets'
  | 'fresh'
  | 'dry_run'
  | 'confirm'
  | 'plan_id'
  /** Any of a rollout's own arguments, such as `soak_seconds`. */
  | 'rollout';

export interface PropertySchema {
  type?: string;
  description?: string;
  format?: string;
  enum?: unknown[];
  default?: unknown;
  items?: PropertySchema;
  writeOnly?: boolean;
  [keyword: string]: unknown;
}

export interface InputSchema {
  type: 'object';
  properties: Record<string, PropertySchema>;
  required?: string[];
  [keyword: string]: unknown;
}

export interface ToolEntry {
  name: string;
  aliases: string[];
  module: string;
  tier: Tier;
  description: string;
  tags: string[];
  category: string;
  /** The upstream MCP server that offers it. Absent for our own tools. */
  server?: string;
  target: TargetKind;
  mutates: boolean;
  localOnly: boolean;
  remoteCommandLine?: true | undefined;
  honoursScope: boolean;
  optIn?: boolean | undefined;
  fields: string[] | null;
  /** What it needs of a console, where it says. */
  needs?: Needs | undefined;
  /** Includes the arguments that the pipeline adds. */
  inputSchema: InputSchema;
  /** Which of those arguments are the pipeline's. */
  controls: Record<string, ControlName>;
  /** As typed after `unifi`. */
  command: string | null;
  /** The path below `core`, less `.tools.ts`. Empty for an upstream tool. */
  file: string;
}
