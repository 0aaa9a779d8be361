// A site's wanted configuration, as plain data. Files, exports and snapshots all become this.
import { isObject, type JsonObject } from '../../util/values.ts';

/** One object, or one setting, port or radio. What it leaves out is left alone. */
export interface ConfigEntry {
  /** Its key in a map section, a rule's name, or a DNS record's domain. */
  name: string;
  /** For a port or a radio. */
  device?: string;
  /** Values for the resource's flags. The name is not repeated here. */
  flags: JsonObject;
  /** Values by the dotted path that `get` shows. null removes a field. */
  fields: JsonObject;
  /** Its former name. */
  was?: string;
  absent?: boolean;
  /** `file:line` by flag or path, and under "" for the entry itself. */
  sources?: Record<string, string>;
}

/** By section. With pruning, a section that is present loses the objects that it does not list. */
export type SiteConfig = Record<string, ConfigEntry[]>;

/** Stands for a secret whose value was not supplied, or may not be compared. */
export interface SecretReference {
  $secret: string;
}

export const isSecretReference = (value: unknown): value is SecretReference =>
  isObject(value) && typeof value.$secret === 'string';

export function secretReferencesIn(value: unknown): string[] {
  if (isSecretReference(value)) return [value.$secret];
  if (typeof value !== 'object' || value === null) return [];
  return Object.values(value).flatMap(secretReferencesIn);
}

export const titleOfEntry = ({ device, name }: ConfigEntry) =>
  device === undefined ? name : `${device}/${name}`;

/** Redacted, with names in place of ids. */
export interface ConfigDifference {
  section: string;
  name: string;
  /** A flag, a dotted path, or `order`. Null where the whole object is missing or unwanted. */
  field: string | null;
  wanted: unknown;
  found: unknown;
  /** The file and line of the wanted value. */
  source: string | null;
}
