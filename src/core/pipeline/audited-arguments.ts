// What the audit log may keep of one call's arguments, and of whatever repeats them.
import type { ToolEntry } from '../tool/entry.ts';
import type { PreviewStep } from '../tool/plan.ts';
import { redact, REDACTED, scrub, secretsIn } from '../util/redact.ts';
import { redactArguments } from '../util/redaction/arguments.ts';
import type { FieldOrigin } from '../util/redaction/names.ts';
import type { JsonObject } from '../util/values.ts';

const LONGEST_PARAMETER = 4096;
const WORD_BREAK = /[\s"'`=:,;<>{}()[\]\\]+/;

interface Findings {
  parameters: JsonObject;
  secrets: string[];
  withheld: string[];
}

export function originOf({ server }: ToolEntry): FieldOrigin {
  return server ? 'foreign' : 'unifi';
}

/** The arguments are unchecked, since a refused call is recorded too. */
export class AuditedArguments {
  readonly #entry: ToolEntry;
  readonly #given: JsonObject;
  #findings: Findings | undefined;

  constructor(entry: ToolEntry, given: JsonObject) {
    this.#entry = entry;
    this.#given = given;
  }

  get secrets(): string[] {
    return this.#found.secrets;
  }

  get parameters(): JsonObject {
    return scrub(this.#found.parameters, this.secrets);
  }

  /** A plan's requests and diffs repeat the arguments, after parsing. */
  cleanDetails(details: JsonObject): JsonObject {
    const changes = (details.changes as PreviewStep[] | undefined)?.map((step) => {
      const { diff, request } = step;
      const repeated = { ...(diff && { diff }), ...(request && { request }) };
      return { ...step, ...redactArguments(repeated, originOf(this.#entry)).value };
    });
    const clean = redact({ ...details, ...(changes && { changes }) });
    return scrub(clean, [...this.secrets, ...this.#found.withheld]);
  }

  /** An error may quote any word of a text that was withheld. */
  cleanMessage(message: string): string {
    const words = this.#found.withheld.flatMap((text) => text.split(WORD_BREAK));
    const quoted = [...new Set(words)].filter((word) => message.includes(word));
    return scrub(message, quoted);
  }

  get #found(): Findings {
    return (this.#findings ??= this.#search());
  }

  #search(): Findings {
    const known = this.#entry.inputSchema.properties;
    // An upstream tool may declare a secret by its format.
    const isMarked = (name: string) =>
      known[name]?.writeOnly === true || known[name]?.format === 'password';
    const given = Object.entries(this.#given);
    const open = Object.fromEntries(given.filter(([name]) => !isMarked(name)));
    const { value: clean, withheld } = redactArguments(open, originOf(this.#entry));

    const shown = (name: string, value: unknown) => {
      const { length } = typeof value === 'string' ? value : JSON.stringify(value ?? null);
      if (length > LONGEST_PARAMETER) return `[${length} characters]`;
      const isText = known[name]?.type === 'object' && typeof clean[name] === 'string';
      return isText ? (JSON.parse(clean[name] as string) as unknown) : clean[name];
    };
    const parameters = given
      // A secret may sit under a mistyped name.
      .filter(([name]) => Object.hasOwn(known, name))
      .map(([name, value]) => [
        name,
        isMarked(name) ? REDACTED : orElse(() => shown(name, value), '[unreadable]'),
      ]);
    const marked = given.flatMap(([name, value]) =>
      isMarked(name) && typeof value === 'string' ? [value] : [],
    );
    return {
      parameters: Object.fromEntries(parameters) as JsonObject,
      secrets: [...marked, ...orElse(() => secretsIn(open), [])],
      withheld,
    };
  }
}

/** For input that is not JSON, or is nested so deeply that it exhausts the stack. */
function orElse<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch {
    return otherwise;
  }
}
