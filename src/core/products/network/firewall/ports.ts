// Ports as the classic API writes them: `443`, `5000-5010` or `80,443`.
import { text } from '../../../unifi/decode/fields.ts';
import { invalid } from '../../../util/errors.ts';

/** None if any part is not a port or a range. */
export function portRanges(ports: unknown): [first: number, last: number][] {
  const ranges = (text(ports) ?? '').split(',').map((part): [number, number] => {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(part) ?? [];
    return [Number(first), Number(last)];
  });
  return ranges.every(([first, last]) => first >= 1 && first <= last && last <= 65_535)
    ? ranges
    : [];
}

/**
 * The controller stores a port of 0, and the gateway then rejects its whole configuration. Ports that
 * are already stored pass, so that a rule with bad ones can still be turned off.
 */
export function requirePorts(field: string, ports: unknown, stored?: unknown): void {
  if (!text(ports) || ports === stored || portRanges(ports).length > 0) return;
  throw invalid(
    `${field} must be ports from 1 to 65535.`,
    'Write them like 443, 5000-5010 or 80,443. To match every port, give none.',
  );
}
