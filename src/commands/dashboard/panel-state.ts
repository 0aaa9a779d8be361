// A panel's last good rows, how its refreshes are going, and its cursor.
import { mapInSlices } from '../../cli/map-in-slices.ts';
import { toColumn } from '../../cli/render/columns.ts';
import { formatValue } from '../../cli/render/format.ts';
import type { Column } from '../../cli/render/view.ts';
import { toUnifiError } from '../../core/util/errors.ts';
import type { Panel, Reading, ReadTool } from './page.ts';

/** Ignores letter case and accents. */
const searchable = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

export class PanelState {
  readonly panel: Panel;
  readonly columns: Column<unknown>[];
  /** The last read that succeeded, and when it ended. */
  reading: (Reading<unknown> & { at: number }) | undefined;
  /** Why the latest read failed. */
  failure: string | undefined;
  /** When the read in progress began. */
  busySince: number | undefined;
  /** When the latest read ended, well or not. */
  triedAt = -Infinity;
  /** The rows that match the filter. */
  rows: unknown[] = [];
  cursor = 0;
  #firstVisible = 0;
  /** Made once for each read, so that a key costs only a scan of strings. */
  #searchTexts: string[] = [];
  #words: string[] = [];

  constructor(panel: Panel) {
    this.panel = panel;
    this.columns = panel.columns.map(toColumn);
  }

  get selected(): unknown {
    return this.rows[this.cursor];
  }

  /** Never rejects: a failure keeps the old rows. */
  async refresh(call: ReadTool): Promise<void> {
    this.busySince = Date.now();
    // Set before the read, so that `expire` during the read still counts after it.
    this.triedAt = Infinity;
    try {
      await this.#show(await this.panel.read(call));
      this.failure = undefined;
    } catch (thrown) {
      const { message, hint } = toUnifiError(thrown);
      this.failure = [message, hint].filter(Boolean).join(' ');
    }
    this.busySince = undefined;
    this.triedAt = Math.min(this.triedAt, Date.now());
  }

  /** Makes a refresh due now, or as soon as the one in progress has ended. */
  expire(): void {
    this.triedAt = -Infinity;
  }

  async #show(reading: Reading<unknown>): Promise<void> {
    const { panel, columns } = this;
    const searchTexts = await mapInSlices(reading.rows, (row) => {
      const cells = columns.map(({ value }) => formatValue(value(row)));
      return searchable([...cells, panel.keywords?.(row)].join(' '));
    });
    // A cursor on the first row stays there, so that an unattended screen shows the worst.
    const followed = this.cursor > 0 ? panel.id(this.selected) : undefined;
    this.#searchTexts = searchTexts;
    this.reading = { ...reading, at: Date.now() };
    this.#applyFilter();
    const moved = followed ? this.rows.findIndex((row) => panel.id(row) === followed) : -1;
    this.moveBy(moved === -1 ? 0 : moved - this.cursor);
  }

  /** Keeps the rows that hold every word. */
  filter(text: string): void {
    this.#words = searchable(text).split(' ').filter(Boolean);
    this.#applyFilter();
    this.cursor = 0;
  }

  #applyFilter(): void {
    this.rows = (this.reading?.rows ?? []).filter((_, index) =>
      this.#words.every((word) => this.#searchTexts[index]?.includes(word)),
    );
  }

  moveBy(rows: number): void {
    this.cursor = Math.max(0, Math.min(this.rows.length - 1, this.cursor + rows));
  }

  /** Scrolls as little as will show the cursor in `height` rows. Returns the first row's index. */
  scrollInto(height: number): number {
    const latest = Math.min(this.#firstVisible, this.cursor, this.rows.length - height);
    this.#firstVisible = Math.max(0, latest, this.cursor - Math.max(1, height) + 1);
    return this.#firstVisible;
  }
}
