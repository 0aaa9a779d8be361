const BARS = '▁▂▃▄▅▆▇█';
export const OUTAGE = '×';

export interface Sample {
  time: number;
  value: number | null;
  outage: boolean;
}

export interface Axis {
  from: number;
  to: number;
  cells: number;
}

/**
 * Samples along a time axis, scaled from zero. A cell shows its highest sample and any outage, so
 * that squeezing a month into a line hides no spike. A cell with no sample is blank.
 */
export function sparkline(samples: Sample[], { from, to, cells }: Axis): string {
  const peaks = Array.from<number | undefined>({ length: cells });
  const outages = new Set<number>();
  for (const { time, value, outage } of samples) {
    const cell = Math.round(((time - from) / (to - from || 1)) * (cells - 1));
    if (outage) outages.add(cell);
    else if (value !== null) peaks[cell] = Math.max(peaks[cell] ?? 0, value);
  }
  const top = Math.max(...peaks.map((peak) => peak ?? 0)) || 1;
  const bar = (peak: number) => BARS.charAt(Math.round((peak / top) * (BARS.length - 1)));
  return peaks
    .map((peak, cell) => (outages.has(cell) ? OUTAGE : peak === undefined ? ' ' : bar(peak)))
    .join('');
}

/** Evenly spaced values in at most `width` cells, scaled from `floor`. */
export function seriesSparkline(values: (number | null)[], width: number, floor = 0): string {
  const samples = values.map((value, time) => ({
    time,
    value: value === null ? null : Math.max(0, value - floor),
    outage: false,
  }));
  return sparkline(samples, {
    from: 0,
    to: values.length - 1,
    cells: Math.min(width, values.length),
  });
}
