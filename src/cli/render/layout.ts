// Decides which columns a terminal shows, and how wide.

export const GAP = 2;

const NARROWEST = { prose: 24, text: 12, anything: 6 };

export interface Measured {
  /** What the widest cell needs. */
  width: number;
  optional: boolean;
  /** An id is useless when truncated, so its column is the last to shrink. */
  kind: 'prose' | 'text' | 'id';
}

export function fit<Column extends Measured>(columns: Column[], screenWidth: number): Column[] {
  const kept = columns.map((column) => ({ ...column }));
  const excess = (widthOf = (column: Measured) => column.width) =>
    kept.reduce((sum, column) => sum + widthOf(column) + GAP, -GAP) - screenWidth;
  const wrapped = ({ kind, width }: Measured) =>
    kind === 'prose' ? Math.min(width, NARROWEST.prose) : width;

  while (kept.length > 1 && excess(wrapped) > 0) {
    const optional = kept.findLastIndex((column) => column.optional);
    if (optional === -1) break;
    kept.splice(optional, 1);
  }
  while (kept.length > 1 && excess(({ width }) => Math.min(width, NARROWEST.anything)) > 0) {
    kept.pop();
  }

  const narrow = (group: Measured[], floor: number) => {
    for (let over = excess(); over > 0 && group.length > 0; over--) {
      const widest = group.reduce((a, b) => (b.width >= a.width ? b : a));
      if (widest.width <= floor) return;
      widest.width--;
    }
  };
  for (const column of kept) column.width = Math.min(column.width, screenWidth);
  narrow(
    kept.filter(({ kind }) => kind === 'prose'),
    NARROWEST.prose,
  );
  const words = kept.filter(({ kind }) => kind !== 'id');
  narrow(words, NARROWEST.text);
  narrow(words, NARROWEST.anything);
  narrow(kept, 1);
  return kept;
}
