// Takes over the terminal, reports its keys, and gives it back.
import { PassThrough } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import terminalKit from 'terminal-kit';

/** Without wrapping, a character that is wider than we measured cannot spill into the next line. */
const AUTO_WRAP = { off: '\u001b[?7l', on: '\u001b[?7h' };

export interface Size {
  width: number;
  height: number;
}

export interface KeyPress {
  /** As terminal-kit names it: `UP`, `CTRL_R`, or the character itself. */
  name: string;
  isCharacter: boolean;
}

interface Content {
  /** The lines of the screen, from the top. */
  draw(size: Size): string[];
  onKey(key: KeyPress): void;
}

export class FullScreen {
  readonly #content: Content;
  readonly #decoder = new StringDecoder();
  /** terminal-kit loops forever on broken UTF-8, so it reads whole characters from here. */
  readonly #keyboard = new PassThrough();
  readonly #terminal = terminalKit.createTerminal({
    stdin: this.#keyboard,
    generic: 'xterm',
    appId: '',
    appName: '',
  });
  /** What the terminal shows. Undefined while the screen is hidden. */
  #drawn: string[] | undefined;

  constructor(content: Content) {
    this.#content = content;
    this.#terminal.on('key', (name: string, _: unknown, { isCharacter }: KeyPress) =>
      content.onKey({ name, isCharacter }),
    );
    this.#terminal.on('resize', () => {
      this.#drawn &&= [];
      this.redraw();
    });
  }

  show(): void {
    // Node emits `exit` after a crash too, before it prints the error.
    process.on('exit', this.hide);
    this.#drawn = [];
    this.#terminal.fullscreen(true);
    this.#terminal.hideCursor(true).noFormat(AUTO_WRAP.off);
    this.#terminal.grabInput({});
    process.stdin.setRawMode(true).on('data', this.#relay).resume();
    this.redraw();
  }

  /** Writes only the lines that changed. It does nothing while the screen is hidden. */
  redraw(): void {
    const drawn = this.#drawn;
    if (!drawn) return;
    const { columns, rows } = process.stdout;
    const lines = this.#content.draw({ width: columns || 80, height: rows || 24 });
    this.#drawn = lines;
    // One write, so that a frame is never seen half drawn.
    process.stdout.cork();
    for (const [index, line] of lines.entries()) {
      if (line === drawn[index]) continue;
      this.#terminal.moveTo(1, index + 1);
      this.#terminal.eraseLine().noFormat(line);
    }
    process.stdout.uncork();
  }

  readonly hide = (): void => {
    if (!this.#drawn) return;
    this.#drawn = undefined;
    process.off('exit', this.hide);
    process.stdin.off('data', this.#relay).pause().setRawMode(false);
    this.#terminal.grabInput(false);
    this.#terminal.hideCursor(false).noFormat(AUTO_WRAP.on);
    this.#terminal.fullscreen(false);
  };

  readonly #relay = (bytes: Buffer): void => {
    this.#keyboard.write(this.#decoder.write(bytes));
  };
}
