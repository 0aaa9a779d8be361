// The many spellings of MAC addresses and firmware versions.

/** A MAC in lower case with colons, from colons, dashes, dots, spaces or nothing; else null. */
export function normaliseMac(text: string): string | null {
  // Every row of a long listing comes through here, and controllers already write it this way.
  if (/^[0-9a-f]{2}(:[0-9a-f]{2}){5}$/.test(text)) return text;
  const groups = text
    .trim()
    .toLowerCase()
    .split(/[:.\s-]/);
  // macOS and some switches drop each octet's leading zero.
  const octets = groups.length === 6 && groups.every((group) => /^.{1,2}$/.test(group));
  // Requiring even groups keeps an address such as 192.168.100.200 from passing as a MAC.
  if (!octets && groups.some((group) => group === '' || group.length % 2 === 1)) return null;
  const hex = groups.map((group) => group.padStart(2, '0')).join('');
  return /^[0-9a-f]{12}$/.test(hex) ? hex.replace(/..(?!$)/g, '$&:') : null;
}

/** The numbers in `6.6.77`, `6.6.77.15402` or `MODEL.chip.v5.0.12.hash.date`; else null. */
export function parseVersion(text: string): number[] | null {
  // In the long form, what follows the third number is a hash, even when it is all digits.
  const [, numbers] =
    /\.v(\d+\.\d+\.\d+)/i.exec(text) ?? /^v?(\d+(?:\.\d+){0,3})(?!\w)/i.exec(text.trim()) ?? [];
  return numbers?.split('.').map(Number) ?? null;
}

/**
 * Negative when `a` is older. A build number counts only where both have one, and what is not a
 * version sorts before every version.
 */
export function compareVersions(a: string, b: string): number {
  const left = parseVersion(a);
  const right = parseVersion(b);
  if (!left || !right) return Number(left !== null) - Number(right !== null);
  const length = Math.max(3, Math.min(left.length, right.length));
  for (let index = 0; index < length; index++) {
    const difference = (left[index] ?? 0) - (right[index] ?? 0);
    if (difference !== 0) return Math.sign(difference);
  }
  return 0;
}

export function isVersion(reported: string | null, version: string): boolean {
  return reported !== null && compareVersions(reported, version) === 0;
}
