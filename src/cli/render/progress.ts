import { safe } from './safe.ts';
import { clip } from './width.ts';

const REDRAW_MS = 100;
const BAR_WIDTH = 20;
const ERASE_LINE = '\r\u001b[K';

interface ProgressState {
  done: number;
  total: number;
  message?: string | undefined;
}

export interface Progress {
  update: (state: ProgressState) => void;
  /** Erases the bar. Call it before printing anything else. */
  clear: () => void;
}

interface Stream {
  isTTY?: boolean;
  columns?: number;
  write: (text: string) => unknown;
}

/** A one-line bar on a terminal, and nothing anywhere else. Quick work ends before it appears. */
export function createProgress(stream: Stream): Progress {
  let latest: ProgressState;
  let timer: NodeJS.Timeout | undefined;
  let visible = false;

  const draw = () => {
    timer = undefined;
    visible = true;
    // A line that reaches the last column wraps, and could then not be erased.
    const width = stream.columns ? stream.columns - 1 : 79;
    stream.write(ERASE_LINE + clip(describe(latest), width));
  };
  return {
    update(state) {
      latest = state;
      if (stream.isTTY) timer ??= setTimeout(draw, REDRAW_MS).unref();
    },
    clear() {
      clearTimeout(timer);
      timer = undefined;
      if (visible) stream.write(ERASE_LINE);
      visible = false;
    },
  };
}

function describe({ done, total, message = '' }: ProgressState): string {
  const share = total > 0 ? Math.min(1, Math.max(0, done / total)) : 0;
  const bar = '█'.repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  return `${total > 0 ? `${bar} ${done}/${total}` : done} ${safe(message)}`.trimEnd();
}
