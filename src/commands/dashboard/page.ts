// What a page of the dashboard declares. The pages themselves are in `pages/`.
import type { CommandFactory } from '../../cli/command.ts';
import type { Column, Tone } from '../../cli/render/view.ts';
import type { ResultOf } from '../../core/tool/tool.ts';
import type { JsonObject } from '../../core/util/values.ts';

/** Calls a tool that only reads. */
export type ReadTool = <Tool>(tool: string, input?: JsonObject) => Promise<ResultOf<Tool>>;

/** A change, made by running a command as if it had been typed. */
export interface Action {
  /** The capital letter that is pressed with Ctrl. Plain letters go to the filter. */
  key: string;
  label: string;
  command: CommandFactory | undefined;
  /** The tool's arguments. It may prompt for them. */
  input: () => JsonObject | Promise<JsonObject>;
}

export interface Badge {
  text: string;
  tone?: Tone | undefined;
}

export interface Reading<Row> {
  rows: Row[];
  /** Shown after the title, in place of the number of rows. */
  badges?: Badge[];
  /** Something that makes the rows incomplete or doubtful. */
  warning?: string | undefined;
  /** Present if the rows came from stored snapshots, the oldest of which had this age. */
  snapshots?: { ageSeconds: number | null; stale: boolean };
}

/** A titled list. Its text need not be safe to print: the drawing code makes it so. */
export interface Panel<Row = unknown> {
  title: string;
  read(call: ReadTool): Promise<Reading<Row>>;
  /** For a read that costs a controller many requests. */
  minIntervalSeconds?: number;
  columns: (string | Column<Row>)[];
  /** Whether the cells need the columns' headers to be understood. */
  hasHeader?: boolean;
  /** On a wide terminal, it goes in the right-hand column. */
  aside?: boolean;
  empty: string;
  /** Keeps the cursor on its row when a refresh reorders the list. */
  id(row: Row): string;
  /** What the filter matches, besides the cells. */
  keywords?(row: Row): string;
  /** Paragraphs about the row under the cursor, for what its cells cut off. */
  describe?(row: Row): (string | null | undefined)[];
  open?(row: Row): Page | undefined;
  actions?(row: Row): Action[];
}

export interface Page {
  title: string;
  panels: [Panel, ...Panel[]];
  /** The panel that has the cursor at first. By default, the first. */
  focus?: Panel;
}

/** Checks a panel against the rows of its `read`, and then forgets their type. */
export function definePanel<Row>(
  panel: { read: (call: ReadTool) => Promise<Reading<Row>> } & NoInfer<Omit<Panel<Row>, 'read'>>,
): Panel {
  return panel as Panel;
}
