// The part of JSON Schema that Network's specs use. A number is a position in `SCHEMAS`.
export interface Schema {
  type?: string;
  enum?: unknown[];
  format?: string;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  items?: number;
  properties?: Record<string, number>;
  required?: string[];
  /** The property whose value picks one of `variants`. */
  discriminator?: string;
  variants?: Record<string, number>;
}

interface Operation {
  query: string[];
  body?: number;
  reply?: number;
}

export interface Release {
  /** The first version of Network that it describes. */
  since: string;
  /** By method and path, with a star for each of the path's parameters. */
  operations: Record<string, Operation>;
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const entry = <T>(table: Record<string, T> | undefined, key: unknown) =>
  table && typeof key === 'string' && Object.hasOwn(table, key) ? table[key] : undefined;
