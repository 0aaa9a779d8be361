import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import * as z from 'zod';
import { messageOf, UnifiError } from '../../util/errors.ts';
import { isSecretField } from '../../util/redact.ts';
import { withoutLineEnds } from '../../util/values.ts';

/** One environment variable. The files beside this one declare them, area by area. */
export interface Setting<T = unknown> {
  name: string;
  description: string;
  schema: z.ZodType<T>;
  /** The default, written as a user would write it. */
  fallback?: string;
  /** A password keeps the spaces around it. Any other value is trimmed. */
  asWritten?: boolean;
  /** An empty value is an error, where it otherwise counts as unset. */
  refusesEmpty?: boolean;
}

export function setting<T>(
  name: string,
  schema: z.ZodType<T>,
  fallback: string,
  description: string,
): Setting<T> {
  return { name, schema, fallback, description };
}

export function optionalSetting<T>(
  name: string,
  schema: z.ZodType<T>,
  description: string,
): Setting<T | undefined> {
  return { name, schema: schema.optional(), description };
}

export function passwordSetting(name: string, description: string): Setting<string | undefined> {
  return { ...optionalSetting(name, z.string(), description), asWritten: true };
}

export const text = z.string();
export const flag = z.stringbool();
export const count = z.coerce.number().int().nonnegative();
export const positiveCount = z.coerce.number().int().positive();
export const megabytes = z.coerce
  .number()
  .positive()
  .transform((size) => Math.floor(size * 1024 * 1024));
export const commaList = z.string().transform((list) =>
  list
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean),
);

export const ENV_FILE = optionalSetting(
  'UNIFI_ENV_FILE',
  text,
  'A .env file to read settings from. The environment wins over it.',
);

type Environment = Record<string, string | undefined>;

export class Settings {
  readonly #environment: Environment;
  readonly #byUpperCase: Map<string, string | undefined>;
  readonly #parsed = new Map<Setting, unknown>();

  constructor(environment: Environment) {
    this.#environment = environment;
    this.#byUpperCase = new Map(
      Object.entries(environment).map(([name, value]) => [name.toUpperCase(), value]),
    );
  }

  static fromProcess(): Settings {
    const path = new Settings(process.env).get(ENV_FILE);
    return new Settings({ ...(path ? readEnvFile(path) : {}), ...process.env });
  }

  /** A copy in which flags override the environment. An empty override unsets its setting. */
  with(overrides: Environment): Settings {
    const values = Object.entries(overrides).map(
      ([name, value]) => [name, value === '' ? undefined : value] as const,
    );
    return new Settings({ ...this.#environment, ...Object.fromEntries(values) });
  }

  get<T>(wanted: Setting<T>): T {
    if (!this.#parsed.has(wanted)) this.#parsed.set(wanted, this.#parse(wanted));
    return this.#parsed.get(wanted) as T;
  }

  isSet(wanted: Setting): boolean {
    return this.#raw(wanted) !== undefined;
  }

  /** A variable that the user named, as in `env:NAME`. */
  variable(name: string): string | undefined {
    return Object.hasOwn(this.#environment, name) ? this.#environment[name] : undefined;
  }

  #raw({ name, asWritten, refusesEmpty }: Setting): string | undefined {
    const value = this.#environment[name] ?? this.#byUpperCase.get(name);
    if (value === undefined || (value.trim() === '' && !refusesEmpty)) return undefined;
    return asWritten ? withoutLineEnds(value) : value.trim();
  }

  #parse<T>(wanted: Setting<T>): T {
    const { name, schema, fallback, description } = wanted;
    const parsed = schema.safeParse(this.#raw(wanted) ?? fallback);
    if (parsed.success) return parsed.data;
    // The value is left out: it may be a secret in the wrong variable.
    const problem = parsed.error.issues[0]?.message ?? 'invalid value';
    throw new UnifiError('invalid_setting', `${name}: ${problem}.`, {
      hint: `Correct or unset it. ${description}`,
    });
  }
}

/** A shell keeps the `#` in `NAME=ab#cd`, but `parseEnv` cuts the value there. */
const CUT_AT_HASH = /^[ \t]*(?:export +)?(\w+)[ \t]*=(?:[ \t]*[^\s"'`#](?:[^\n#]*[^\s#])?)?#/gm;

function readEnvFile(path: string): Environment {
  const content = envFileText(path);
  for (const [, name = ''] of content.matchAll(CUT_AT_HASH)) {
    if (!isSecretField(name.toUpperCase())) continue;
    throw new UnifiError('invalid_setting', `${path}: ${name} holds a # and has no quotes.`, {
      hint: 'Put quotes around the secret. If the # begins a comment, put a space before it.',
    });
  }
  return parseEnv(content);
}

function envFileText(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new UnifiError('invalid_setting', `${ENV_FILE.name}: ${messageOf(error)}`, {
      hint: 'Name a readable .env file, or unset the variable.',
    });
  }
}
