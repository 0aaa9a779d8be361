import type { JsonObject } from '../../core/util/values.ts';

export type Tone = 'good' | 'warn' | 'bad' | 'dim';

export interface Screen {
  /** Null in a pipe, where nothing is cut or wrapped. */
  width: number | null;
  colour: boolean;
}

export interface Column<Row = JsonObject> {
  header: string;
  value: (row: Row) => unknown;
  align?: 'right';
  tone?: (row: Row) => Tone | undefined;
  /** Dropped first on a narrow terminal, and when empty in every row. */
  optional?: boolean;
  /** Prose, which wraps in the width that the other columns leave. */
  wrap?: boolean;
}

/** What a monitoring plugin reports. */
export interface PluginReport {
  state: 'OK' | 'WARNING' | 'CRITICAL' | 'UNKNOWN';
  summary: string;
  lines?: string[];
  /** The performance data. */
  counts?: { label: string; value: number; max?: number }[];
}

/** How a command shows its result to a person. */
export interface View<Result = unknown, Row = JsonObject> {
  /** A string is a dotted field name, from which the header is derived. */
  columns?: (string | Column<Row>)[];
  /** By default, the result's `data`. */
  rows?: (result: Result) => Row[];
  /** Said when there are no rows, as in "No devices." */
  empty?: string;
  /** A closing line. */
  summary?: (result: Result) => string | undefined;
  /** Adds `--output markdown`. */
  markdown?: (result: Result) => string;
  /** For `--output nagios`, which replaces the exit code too. */
  nagios?: (result: Result) => PluginReport;
  /** Replaces the table. It is printed as it is, so pass text from outside through `safe`. */
  text?: (result: Result, screen: Screen) => string | Promise<string>;
}
