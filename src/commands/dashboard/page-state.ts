// An open page: its filter, and which of its panels has the cursor.
import type { Action, Page } from './page.ts';
import { PanelState } from './panel-state.ts';

export class PageState {
  readonly title: string;
  readonly panels: PanelState[];
  focused: PanelState;
  filter = '';

  constructor({ title, panels: [first, ...others], focus }: Page) {
    const leading = new PanelState(first);
    this.title = title;
    this.panels = [leading, ...others.map((panel) => new PanelState(panel))];
    this.focused = this.panels.find(({ panel }) => panel === focus) ?? leading;
  }

  /** The page that Enter leads to. */
  get next(): Page | undefined {
    const { panel, selected } = this.focused;
    return selected === undefined ? undefined : panel.open?.(selected);
  }

  get actions(): Action[] {
    const { panel, selected } = this.focused;
    return selected === undefined ? [] : (panel.actions?.(selected) ?? []);
  }

  /** Filters every panel. The cursor leaves a panel that has no match. */
  setFilter(text: string): void {
    this.filter = text;
    for (const panel of this.panels) panel.filter(text);
    if (this.focused.rows.length === 0) this.cycleFocus(1);
  }

  /** Moves the cursor to the next or previous panel that has rows or an error to read. */
  cycleFocus(direction: 1 | -1): void {
    const order = direction === 1 ? this.panels : this.panels.toReversed();
    const index = order.indexOf(this.focused);
    const others = [...order.slice(index + 1), ...order.slice(0, index)];
    this.focused = others.find(({ rows, failure }) => rows.length > 0 || failure) ?? this.focused;
  }
}
