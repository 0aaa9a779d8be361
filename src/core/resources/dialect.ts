// Objects are drafted, shown and compared as the newest release of Network has them. This fits a
// draft to the release that a console runs, and to what consoles demand beyond their spec.
import { isDeepStrictEqual } from 'node:util';
import { titleOf } from '../fleet/model.ts';
import type { ConsoleApi } from '../unifi/api.ts';
import { object, text } from '../unifi/decode/fields.ts';
import { listed } from '../util/choose.ts';
import { UnifiError } from '../util/errors.ts';
import { valueAt } from '../util/fields.ts';
import { compareVersions } from '../util/identifiers.ts';
import type { JsonObject } from '../util/values.ts';
import { related } from './conform.ts';
import { type Edit, setAt } from './edits.ts';
import type { Place } from './place.ts';
import { problemsOf, type Release, type Schema, type SchemaProblem } from './schema.ts';
import type { ApiRules, Located, RequestContext } from './write-spec.ts';

interface DialectRules extends ApiRules {
  olderReleases: Release[];
}

interface Target {
  place: Place;
  current?: Located | undefined;
  /** As in `PUT /v1/sites/{id}/networks/{id}`. */
  operation: string;
  newest: Schema;
}

/** The console's release of the Integration API cannot say this, though the classic API may. */
export class BeyondRelease extends UnifiError {}

const fieldOf = ({ path }: SchemaProblem) => path.join('.');

const withValues = (object: JsonObject, values: JsonObject) =>
  Object.entries(values).reduce(
    (whole, [path, value]) => setAt(whole, path.split('.'), value) as JsonObject,
    object,
  );

const releaseOf = (version: string | null, { olderReleases }: DialectRules) =>
  olderReleases.find(({ until }) => version !== null && compareVersions(version, until) < 0);

const versionsRead = new WeakMap<ConsoleApi, string | null>();

/**
 * The remembered version may be an hour old. A console that has been upgraded since would be sent a
 * body without its new fields, and would reset them, so an older release is asked once in each call.
 */
async function versionNow(api: ConsoleApi, rules: DialectRules): Promise<string | null> {
  const { networkVersion: known } = await api.capabilities();
  if (!releaseOf(known, rules)) return known;
  if (!versionsRead.has(api)) {
    const info = await api.integration().request({ path: '/v1/info' });
    versionsRead.set(api, text(object(info).applicationVersion));
  }
  return versionsRead.get(api) ?? known;
}

export class Dialect {
  readonly #rules: DialectRules;
  readonly #target: Target;
  readonly #version: string | null;
  /** Undefined for the newest release, and for whatever comes after it. */
  readonly #release: Release | undefined;

  static async of(rules: DialectRules, target: Target): Promise<Dialect> {
    return new Dialect(rules, target, await versionNow(target.place.api, rules));
  }

  private constructor(rules: DialectRules, target: Target, version: string | null) {
    this.#rules = rules;
    this.#target = target;
    this.#version = version;
    this.#release = releaseOf(version, rules);
  }

  /** Adds what this console requires, and takes out the defaults of fields that it lacks. */
  async fit(draft: JsonObject, edits: Edit[], defaults: JsonObject): Promise<JsonObject> {
    const { complete, sendable } = this.#rules;
    const isAsked = (field: string) => edits.some(([path]) => related(path.join('.'), field));
    const demanded = await complete?.(draft, { ...this.#context, isAsked });
    const completed = withValues(draft, demanded ?? {});
    const wanted = sendable?.(completed) ?? completed;

    const mends: JsonObject = {};
    const beyond: SchemaProblem[] = [];
    for (const problem of this.#problems(await this.#encode(wanted), wanted)) {
      const field = fieldOf(problem);
      const holdsIt = (object: unknown) => isDeepStrictEqual(valueAt(wanted, field), object);
      const stored = valueAt(this.#target.current?.shown, field);
      if (problem.kind === 'unknown' && stored !== undefined) {
        // The console reports it, so it is for `body` to send or leave out.
        if (!holdsIt(stored) && this.#isSpecified) beyond.push(problem);
      } else if (problem.kind === 'unknown' && holdsIt(defaults[field])) mends[field] = null;
      else if (problem.kind === 'missing' && field in defaults) mends[field] = defaults[field];
      else beyond.push(problem);
    }
    if (beyond.length > 0) throw this.#refusal(beyond, wanted);
    return withValues(wanted, mends);
  }

  /** What to send. A field that only later releases take is left out, even if it was read. */
  async body(object: JsonObject): Promise<JsonObject> {
    const body = await this.#encode(object);
    if (!this.#isSpecified) return body;
    const later = this.#problems(body, object).filter(({ kind }) => kind === 'unknown');
    return withValues(body, Object.fromEntries(later.map((one) => [fieldOf(one), null])));
  }

  get #context(): RequestContext {
    const { place, current } = this.#target;
    const isBefore = (other: string) =>
      this.#version !== null && compareVersions(this.#version, other) < 0;
    return { place, current, isBefore };
  }

  /** A patch that is later than its release's spec may have gained a field. */
  get #isSpecified(): boolean {
    return compareVersions(this.#version ?? '', this.#release?.specVersion ?? '') <= 0;
  }

  async #encode(object: JsonObject): Promise<JsonObject> {
    return (await this.#rules.encode?.(object, this.#context)) ?? object;
  }

  /** What a release refuses in `body`, and the newest does not in the `object` that it encodes. */
  #problems(body: JsonObject, object: JsonObject, release = this.#release): SchemaProblem[] {
    const { operation, newest } = this.#target;
    const shape = release?.shapes[operation];
    if (!shape) return [];
    const anyway = new Set(problemsOf(newest, object).map(fieldOf));
    return problemsOf(shape, body).filter((problem) => !anyway.has(fieldOf(problem)));
  }

  #refusal(problems: SchemaProblem[], wanted: JsonObject): BeyondRelease {
    const fields = problems.map(fieldOf);
    const last = this.#rules.olderReleases.findLast((release) =>
      this.#problems(wanted, wanted, release).some((one) => fields.includes(fieldOf(one))),
    );
    const said = problems.map((problem) =>
      problem.kind === 'unknown'
        ? `there is no ${fieldOf(problem)}`
        : `${fieldOf(problem)} ${problem.message}`,
    );
    const title = titleOf(this.#target.place);
    return new BeyondRelease(
      'unsupported',
      `${title}: on Network ${this.#version}, ${listed(said)}.`,
      {
        hint: `Nothing was changed. This needs Network ${(last ?? this.#release)?.until} or later.`,
      },
    );
  }
}
