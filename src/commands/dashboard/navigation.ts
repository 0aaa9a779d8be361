// The stack of open pages, and the keys that move through them.
import type { KeyPress } from './full-screen.ts';
import { PageState } from './page-state.ts';
import type { Page } from './page.ts';

const PAGE_ROWS = 10;
const LONGEST_FILTER = 60;
const CURSOR_MOVES: Record<string, number> = {
  UP: -1,
  DOWN: 1,
  PAGE_UP: -PAGE_ROWS,
  PAGE_DOWN: PAGE_ROWS,
  HOME: -Infinity,
  END: Infinity,
};

export class Navigation {
  page: PageState;
  readonly #earlier: PageState[] = [];

  constructor(home: Page) {
    this.page = new PageState(home);
  }

  get trail(): string[] {
    return [...this.#earlier, this.page].map(({ title }) => title);
  }

  /** Makes every open page read again when it is next shown. */
  expire(): void {
    for (const { panels } of [...this.#earlier, this.page]) {
      for (const panel of panels) panel.expire();
    }
  }

  press({ name, isCharacter }: KeyPress): void {
    const { page } = this;
    const move = CURSOR_MOVES[name];
    if (move) page.focused.moveBy(move);
    else if (isCharacter && page.filter.length < LONGEST_FILTER) page.setFilter(page.filter + name);
    else if (name === 'BACKSPACE') page.setFilter(page.filter.replace(/.$/u, ''));
    else if (name === 'CTRL_U' || (name === 'ESCAPE' && page.filter)) page.setFilter('');
    else if (name === 'ESCAPE' || name === 'LEFT') this.page = this.#earlier.pop() ?? page;
    else if (['ENTER', 'KP_ENTER', 'RIGHT'].includes(name)) this.#open(page.next);
    else if (name === 'TAB') page.cycleFocus(1);
    else if (name === 'SHIFT_TAB') page.cycleFocus(-1);
    else if (name === 'CTRL_L') this.expire();
  }

  #open(next: Page | undefined): void {
    if (!next) return;
    this.#earlier.push(this.page);
    this.page = new PageState(next);
  }
}
