/** "45 s", "12 min", "3 h 5 min", "2 d 4 h": exact enough to add up an outage by. */
export function formatLength(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const pair = (large: string, rest: number, unit: string) =>
    rest ? `${large} ${rest} ${unit}` : large;
  if (minutes === 0) return `${Math.floor(seconds)} s`;
  if (hours === 0) return `${minutes} min`;
  if (hours < 24) return pair(`${hours} h`, minutes % 60, 'min');
  return pair(`${Math.floor(hours / 24)} d`, hours % 24, 'h');
}

export function formatPercent(percent: number | null): string | null {
  return percent === null
    ? null
    : `${percent === 100 || percent === 0 ? percent : percent.toFixed(2)}%`;
}
