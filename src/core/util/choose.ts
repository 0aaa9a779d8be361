// Resolves what a person typed to one object. If several match, the error lists them; none is
// guessed.
import { UnifiError } from './errors.ts';
import { normaliseMac } from './identifiers.ts';
import { fold, nameKey, nearest } from './nearest.ts';
import { cleanName } from './untrusted-text.ts';
import type { JsonObject } from './values.ts';

const LISTED = 8;

export function listed(names: string[], most = LISTED): string {
  const more = names.length > most ? ` and ${names.length - most} more` : '';
  return names.slice(0, most).join(', ') + more;
}

/** `otherNames` are suggested where they are near, but never listed. */
export function noSuch(
  kind: string,
  query: string,
  known: string[],
  where = '',
  otherNames: string[] = [],
): UnifiError {
  const choices = [...new Set(known)];
  const similar = nearest(query, [...choices, ...otherNames]);
  const hint =
    similar.length > 0
      ? `Did you mean ${similar.join(', ')}?`
      : `Known: ${listed(choices) || 'none'}.`;
  return new UnifiError('not_found', `No ${kind} matches "${query}"${where && ` on ${where}`}.`, {
    hint,
  });
}

export function ambiguous(message: string, candidates: string[], hint: string): UnifiError {
  return new UnifiError('ambiguous', `${message}: ${listed(candidates)}.`, {
    hint,
    details: { candidates: candidates.slice(0, 50) },
  });
}

export interface Naming {
  /** For messages: "device". */
  kind: string;
  where?: string;
  /** The fields that hold each kind of name. */
  id?: string;
  names?: string[];
  mac?: string;
  ip?: string;
}

/** For a row that the controller lists with no id, and that a request can therefore not address. */
export function noId(kind: string, name: string, where?: string): UnifiError {
  const message = `${where ?? 'The API'} lists the ${kind} "${name}" with no id, so no request can address it.`;
  return new UnifiError('unsupported', message, {
    hint: "Use UniFi's own interface for this one.",
  });
}

/** The one row with this id, address or name. An address never matches a name. */
export function choose<Row extends JsonObject>(rows: Row[], query: string, naming: Naming): Row {
  const { kind, where, id = 'id', names = ['name'], mac, ip } = naming;
  const text = (row: Row, field: string | undefined) => {
    const value = field === undefined ? undefined : row[field];
    return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  };
  const having = (fields: (string | undefined)[], wanted: string, form = fold) =>
    rows.filter((row) => fields.some((field) => wanted && form(text(row, field)) === wanted));

  const search = (typed: string): Row[] => {
    const byId = having([id], fold(typed));
    if (byId.length > 0) return byId;
    // Before MACs, since 192.168.100.200 is also twelve digits with dots.
    if (ip && /^\d{1,3}(\.\d{1,3}){3}$|::/.test(typed)) return having([ip], fold(typed));
    const address = mac && normaliseMac(typed);
    if (address) return having([mac], address, (value) => normaliseMac(value) ?? '');
    // Only the real name has the characters that cleaning removes, so it tells lookalikes apart.
    const exact = cleanName(query) === query ? [] : having(names, query, (value) => value);
    return exact.length > 0 ? exact : having(names, nameKey(typed), nameKey);
  };

  const [found, ...others] = search(query.trim());
  const nameOf = (row: Row) =>
    names.map((field) => text(row, field)).find(Boolean) ?? text(row, id);
  if (!found) {
    const otherNames = rows.flatMap((row) =>
      names.slice(1).flatMap((field) => text(row, field) || []),
    );
    throw noSuch(kind, query, rows.map(nameOf), where, otherNames);
  }
  if (others.length === 0) return found;
  const candidates = [found, ...others].map(
    (row) => `${nameOf(row)} (${text(row, mac) || text(row, id) || 'no id'})`,
  );
  throw ambiguous(
    `"${query}" matches ${candidates.length} of them`,
    candidates,
    `Name the ${kind} by the value in brackets.`,
  );
}
