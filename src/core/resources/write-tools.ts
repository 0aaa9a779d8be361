// The tools that create, update and delete a resource, each with its read-back and its reversal.
import * as z from 'zod';
import { type ApiKind, type Needs, wayFor } from '../tool/needs.ts';
import type { Plan } from '../tool/plan.ts';
import { type AnyTool, defineTool } from '../tool/tool.ts';
import type { Reversing } from '../tool/undo.ts';
import { hasCode, invalid, orElse, UnifiError } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import { applyChange, verifyChange } from './apply.ts';
import { classicFieldsOf, isClassicId, locate, locateAgain, openCollection } from './collection.ts';
import { BeyondRelease } from './dialect.ts';
import { comparedWith, draft, NeedsClassic } from './draft.ts';
import { identicalTwin, twinsOf } from './duplicates.ts';
import { mainStep, type Pending, type Purpose, ResourceEditor } from './editor.ts';
import { checkEdits, editInputs } from './edits.ts';
import { restoringClassicFields } from './follow-ups.ts';
import { type LoadedSpec, loadSpec, objectSchema } from './loaded-spec.ts';
import type { Place } from './place.ts';
import { choosingInputs, queryOf } from './read-tools.ts';
import { referredBy } from './references.ts';
import { needsForOne, operationsOf, type Resource } from './resource.ts';
import {
  type BeforeState,
  idsNamed,
  ignoringLeftovers,
  planRecreation,
  planRemoval,
  planRevert,
} from './reversals.ts';
import type { Located } from './write-spec.ts';

type Verb = 'create' | 'update' | 'remove';

const PREFIXES = { create: 'create', update: 'update', remove: 'delete' };
const DOING = { create: 'creating', update: 'changing', remove: 'deleting' };

export async function writeTools(resource: Resource): Promise<AnyTool[]> {
  const { write } = resource;
  const specs = write ? [write, ...(write.otherUpdates ?? [])] : [];
  return (await Promise.all(specs.map((spec) => loadSpec(resource, spec)))).flatMap((spec) => {
    const tools = new WriteTools(spec);
    return [
      ...(spec.create ? [tools.create()] : []),
      ...(spec.update ? [tools.update()] : []),
      ...(spec.remove ? [tools.remove()] : []),
    ] as AnyTool[];
  });
}

class WriteTools {
  readonly #resource: Resource;
  readonly #spec: LoadedSpec;

  constructor(spec: LoadedSpec) {
    this.#resource = spec.resource;
    this.#spec = spec;
  }

  create() {
    const { flags = {}, create } = this.#spec;
    const allow_duplicate = z.boolean().optional().describe('Create it even if it exists already');

    return defineTool({
      ...this.#common('create', 'POST'),
      input: { ...editInputs(flags), ...create?.input, allow_duplicate },
      check: (input) => checkEdits(input, flags, objectSchema(this.#spec, true)),
      plan: async (input, place: Place) => {
        const first = await this.#open('create', place, undefined, { input });
        return this.#orClassic(first, input, async (editor) => {
          const next = await draft(editor, input);
          const twins = await twinsOf(editor, next);
          if (twins.length === 0 || input.allow_duplicate) return editor.planCreate(next, twins);
          const unchanged = await identicalTwin(editor, twins, next, input, this.#name('update'));
          return { steps: [], unchanged };
        });
      },
      apply: (plan, place) => this.#apply(plan, place),
      verify: (plan, place, result) => this.#verify(plan, place, result),
      undo: {
        reverse: (plan, place) => this.#reverseCreation(plan, place),
        afterApply: (plan, { created, id }, place) => {
          if (created === false) return 'The controller created nothing.';
          if (typeof id !== 'string') return 'The controller did not say what it created.';
          return this.#reverseCreation(plan, place, id);
        },
        restore: async (_, image: BeforeState, place: Place) =>
          planRecreation(await this.#openToUndo('create', place, image), image),
      },
    });
  }

  update() {
    const { flags = {}, update } = this.#spec;
    const { argument } = this.#resource;
    const edits = { ...editInputs(flags), ...update?.input };

    return defineTool({
      ...this.#common('update', update?.method ?? 'PUT'),
      input: { ...choosingInputs(this.#resource), ...edits },
      check: (input: JsonObject) => {
        if (Object.keys(edits).every((name) => input[name] === undefined)) {
          throw invalid('No change was given.', 'Use a flag, --set PATH=VALUE or --input.');
        }
        checkEdits(input, flags, objectSchema(this.#spec, false, input[argument]));
      },
      plan: async (input, place: Place) => {
        const [first, found] = await this.#find('update', place, input);
        return this.#orClassic(first, input, async (editor) => {
          const current = editor === first ? found : await locateAgain(editor.collection, found);
          const next = await draft(editor, input, current);
          return editor.planUpdate(current, next, await comparedWith(editor, input, current));
        });
      },
      apply: (plan, place) => this.#apply(plan, place),
      verify: (plan, place, result) => this.#verify(plan, place, result),
      undo: {
        reverse: (plan, place) => this.#reverseUpdate(plan, place),
        afterApply: (plan, { id }, place) => this.#reverseUpdate(plan, place, String(id)),
        restore: async (input, image: BeforeState, place: Place) => {
          const editor = await this.#openToUndo('update', place, image);
          const plan = await planRevert(editor, await this.#locate(editor, input), image);
          return ignoringLeftovers(editor, plan, image);
        },
      },
    });
  }

  remove() {
    const { force: forcible = false, input: more, revokesAccess } = this.#spec.remove ?? {};
    const force = z.boolean().optional().describe('Delete it even though it is in use');

    return defineTool({
      ...this.#common('remove', 'DELETE'),
      ...(revokesAccess && { revokesAccess }),
      input: { ...choosingInputs(this.#resource), ...(forcible && { force }), ...more },
      plan: async (input: JsonObject, place: Place) => {
        const [editor, found] = await this.#find('remove', place, input);
        return editor.planDelete(found, input.force === true);
      },
      apply: (plan, place: Place, input: JsonObject) =>
        this.#apply(plan, place).catch((error: unknown) => {
          const mayHelp = forcible && !input.force && mainStep(plan).data.way === 'integration';
          throw mayHelp ? suggestingForce(error) : error;
        }),
      verify: (plan, place, result) => this.#verify(plan, place, result),
      undo: {
        reverse: (plan, place) => this.#reverseDeletion(plan, place),
        restore: async (_, image: BeforeState, place: Place) => {
          const editor = await this.#openToUndo('remove', place, image);
          return ignoringLeftovers(editor, await planRemoval(editor, image), image);
        },
      },
    });
  }

  #name(verb: Verb): string {
    return this.#spec[verb]?.name ?? `${PREFIXES[verb]}_${this.#resource.names[0]}`;
  }

  #common(verb: Verb, method: string) {
    const { module, target, tags } = this.#resource;
    const { description = '', tier, tags: more = [] } = this.#spec[verb] ?? {};
    return {
      name: this.#name(verb),
      module,
      tier: tier ?? (verb === 'remove' ? 'destructive' : 'write'),
      description,
      tags: [...tags, ...more],
      target,
      needs: this.#needs(verb),
      operations: operationsOf(this.#resource, method, verb === 'create' ? '' : '/{id}'),
    };
  }

  #needs(verb: Verb): Needs {
    const { classic } = this.#resource;
    const isOneWay = classic?.show !== undefined && !(verb === 'remove' && classic.removal);
    return { ...needsForOne(this.#resource), classic: classic !== undefined && !isOneWay };
  }

  async #open(verb: Verb, place: Place, way?: ApiKind, purpose?: Purpose) {
    way ??= await wayFor(this.#needs(verb), place, `${DOING[verb]} ${this.#resource.nouns[1]}`);
    return new ResourceEditor(
      await openCollection(this.#resource, place, way),
      this.#spec,
      purpose,
    );
  }

  /** The object that the input names, and an editor for the API that takes its id. */
  async #find(verb: Verb, place: Place, input: JsonObject): Promise<[ResourceEditor, Located]> {
    const { argument } = this.#resource;
    const byClassicId = isClassicId(input[argument]) && (await this.#classicCan(verb, place));
    const editor = await this.#open(verb, place, byClassicId ? 'classic' : undefined, { input });
    const found = await this.#locate(editor, input);
    const needsClassic = !editor.collection.adapter && !byClassicId && isClassicId(found.id);
    if (!needsClassic || !this.#resource.integration?.withIds) return [editor, found];
    return this.#find(verb, place, { ...input, [argument]: found.id });
  }

  #openToUndo(verb: Verb, place: Place, { way, stored, classic, remembered }: BeforeState) {
    const followUps = classic ? [restoringClassicFields(this.#resource, stored, classic)] : [];
    return this.#open(verb, place, way, { input: {}, undo: { remembered }, followUps });
  }

  #reopen(plan: Plan<Pending>, place: Place) {
    return this.#open('update', place, mainStep(plan).data.way);
  }

  async #classicCan(verb: Verb, { api }: Place): Promise<boolean> {
    return this.#needs(verb).classic === true && (await api.capabilities()).classic;
  }

  /** Plans through the classic API what this console's Integration API cannot express. */
  async #orClassic(
    editor: ResourceEditor,
    input: JsonObject,
    plan: (by: ResourceEditor) => Promise<Plan<Pending>>,
  ) {
    const { place } = editor.collection;
    try {
      return await plan(editor);
    } catch (error) {
      if (!(error instanceof BeyondRelease && (await this.#classicCan('update', place))))
        throw error;
      return plan(await this.#open('update', place, 'classic', { input })).catch(
        (second: unknown) => {
          throw hasCode(second, 'unsupported') && !(error instanceof NeedsClassic) ? error : second;
        },
      );
    }
  }

  async #locate({ collection }: ResourceEditor, input: JsonObject) {
    return locate(collection, await queryOf(collection, input));
  }

  async #apply(plan: Plan<Pending>, place: Place): Promise<JsonObject> {
    return applyChange(await this.#reopen(plan, place), plan);
  }

  async #verify(plan: Plan<Pending>, place: Place, result: JsonObject) {
    return verifyChange(await this.#reopen(plan, place), plan, result);
  }

  /** Once it is applied, what the controller really holds, since it may alter what it was sent. */
  async #expected(plan: Plan<Pending>, place: Place, id?: string): Promise<JsonObject> {
    const { next = {} } = mainStep(plan).data;
    const editor = await this.#reopen(plan, place);
    return editor.state(id ? await editor.collection.fetch(id).catch(() => next) : next);
  }

  async #reverseCreation(plan: Plan<Pending>, place: Place, id?: string): Promise<Reversing> {
    if (!this.#spec.remove) return `The API cannot delete a ${this.#resource.nouns[0]}.`;
    const { way, next = {}, twinIds, remembered } = mainStep(plan).data;
    const image: BeforeState = { way, stored: next, namesakes: twinIds, remembered, id };
    const input = id ? { [this.#resource.argument]: id } : {};
    const expect = await this.#expected(plan, place, id);
    return {
      tool: this.#name('remove'),
      input,
      image: { ...image, fields: Object.keys(expect) },
      expect,
    };
  }

  async #reverseUpdate(plan: Plan<Pending>, place: Place, id?: string): Promise<Reversing> {
    const { way, current, next, remembered } = mainStep(plan).data;
    const image: BeforeState = { way, stored: current?.stored ?? {}, sent: next, remembered };
    const input = { [this.#resource.argument]: id ?? current?.id };
    const expect = await this.#expected(plan, place, id);
    return {
      tool: this.#name('update'),
      input,
      image: { ...image, fields: Object.keys(expect) },
      expect,
    };
  }

  async #reverseDeletion(plan: Plan<Pending>, place: Place): Promise<Reversing> {
    if (!this.#spec.create) return `A deleted ${this.#resource.nouns[0]} cannot be made again.`;
    const { target, data } = mainStep(plan);
    const { way, current, remembered } = data;
    const stored = current?.stored ?? {};
    const editor = await this.#reopen(plan, place);
    const namesakes = await idsNamed(editor.collection, target.name);
    const referred = await orElse(referredBy(editor.settings(stored), editor.collection), []);
    const classic =
      current && way === 'integration'
        ? await orElse(classicFieldsOf(editor.collection, current), undefined)
        : undefined;
    const image: BeforeState = { way, stored, namesakes, referred, classic, remembered };
    return { tool: this.#name('create'), input: {}, image, formerId: current?.id };
  }
}

function suggestingForce(error: unknown): unknown {
  if (!hasCode(error, 'api_error', 'conflict') || (error.status ?? 500) >= 500) return error;
  const hint = 'If it is in use, move what uses it elsewhere, or add --force.';
  return new UnifiError(error.code, error.message, { hint, status: error.status });
}
