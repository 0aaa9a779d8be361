// The tools that create, update and delete a resource, each with its read-back and its reversal.
import * as z from 'zod';
import { sleep } from '../platform/http/waiting.ts';
import { type ApiKind, type Needs, wayFor } from '../tool/needs.ts';
import { onlyStep, type Plan, type Verification } from '../tool/plan.ts';
import { defineTool } from '../tool/tool.ts';
import type { Reversal } from '../tool/undo.ts';
import { hasCode, invalid, UnifiError } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import { type Collection, locate, openCollection } from './collection.ts';
import { BeyondRelease } from './dialect.ts';
import { identicalTwin, twinsOf } from './duplicates.ts';
import { bodyShape, type Pending, ResourceEditor } from './editor.ts';
import { checkEdits, editInputs } from './edits.ts';
import { compare, fetchIfThere, verifyGone } from './read-back.ts';
import { argumentOf, reference } from './read-tools.ts';
import { nameOf, operationsOf, type Place, type Resource } from './resource.ts';
import type { WriteSpec } from './write-spec.ts';

/** An object as it was stored, and the API whose form that is. */
interface BeforeState {
  way: ApiKind;
  stored: JsonObject;
  /** Of a created or deleted one: the ids of the objects that had its name beforehand. */
  namesakes?: unknown[];
}

type Verb = 'create' | 'update' | 'remove';

const PREFIXES = { create: 'create', update: 'update', remove: 'delete' };
const NEW_ID = 'It comes back with a new id, so whatever referred to it must be set again.';
const DOING = { create: 'creating', update: 'changing', remove: 'deleting' };

export function writeTools(resource: Resource, writing: WriteSpec) {
  const tools = new WriteTools(resource, writing);
  return [
    ...(writing.create ? [tools.create()] : []),
    ...(writing.update ? [tools.update(writing.update.method)] : []),
    ...(writing.remove ? [tools.remove(writing.remove.force)] : []),
  ];
}

class WriteTools {
  readonly #resource: Resource;
  readonly #writing: WriteSpec;
  readonly #argument: string;

  constructor(resource: Resource, writing: WriteSpec) {
    this.#resource = resource;
    this.#writing = writing;
    this.#argument = argumentOf(resource);
  }

  create() {
    const allow_duplicate = z.boolean().optional().describe('Create it even if it exists already');

    return defineTool({
      ...this.#common('create'),
      ...this.#backing('create', 'POST'),
      input: { ...editInputs(this.#writing.flags ?? {}), allow_duplicate },
      check: (input) => this.#checkEdits(input, true),
      plan: async (input, place: Place) => {
        return this.#orClassic(await this.#open('create', place), async (editor) => {
          const next = await editor.draft(input);
          const twins = await twinsOf(editor, next);
          if (twins.length === 0 || input.allow_duplicate) return editor.planCreate(next, twins);
          const unchanged = await identicalTwin(editor, twins, next, this.#name('update'));
          return { steps: [], unchanged };
        });
      },
      apply: (plan, place) => this.#send(plan, place),
      verify: (plan, place, result) => this.#verify(plan, place, result),
      undo: {
        reverse: (plan, place) => this.#removal(plan, place),
        afterApply: async (plan, result, place) => {
          if (result.created === false) return 'The controller created nothing.';
          if (result.id === null) return 'The controller did not say what it created.';
          if (!this.#writing.remove) return this.#removal(plan, place);
          return this.#reversal('remove', plan, result, place);
        },
        restore: async (_, image: BeforeState, place: Place) => {
          const editor = await this.#open('create', place, image.way);
          const { id } = editor.collection.show(image.stored);
          // The deletion was never applied.
          if (typeof id === 'string' && (await fetchIfThere(editor.collection, id)))
            return { steps: [] };
          await this.#refuseTwin(editor, image);
          const plan = await editor.planCreate(
            editor.state(image.stored),
            await twinsOf(editor, image.stored),
          );
          const { caveat = NEW_ID } = this.#writing.remove ?? {};
          return { ...plan, warnings: [...(plan.warnings ?? []), caveat] };
        },
      },
    });
  }

  update(method: string) {
    const edits = editInputs(this.#writing.flags ?? {});

    return defineTool({
      ...this.#common('update'),
      ...this.#backing('update', method),
      input: { [this.#argument]: reference(this.#resource), ...edits },
      check: (input: JsonObject) => {
        if (Object.keys(edits).every((name) => input[name] === undefined)) {
          throw invalid('No change was given.', 'Use a flag, --set PATH=VALUE or --input.');
        }
        this.#checkEdits(input, false);
      },
      plan: async (input, place: Place) => {
        const first = await this.#open(
          'update',
          place,
          await this.#wayOfId('update', place, input),
        );
        const found = await this.#locate(first, input);
        return this.#orClassic(first, async (editor) => {
          // The two APIs share no id, and a name that is not unique is refused.
          const name = nameOf(this.#resource, found.shown);
          const current = editor === first ? found : await locate(editor.collection, name);
          return editor.planUpdate(current, await editor.draft(input, current));
        });
      },
      apply: (plan, place) => this.#send(plan, place),
      verify: (plan, place, result) => this.#verify(plan, place, result),
      undo: {
        reverse: async (plan, place) => {
          const { way, current, next = {} } = onlyStep(plan).data;
          const expect = (await this.#open('update', place, way)).state(next);
          const image = { way, stored: current?.stored };
          return {
            tool: this.#name('update'),
            input: { [this.#argument]: current?.id },
            image,
            expect,
          };
        },
        afterApply: (plan, result, place) => this.#reversal('update', plan, result, place),
        restore: async (input, { way, stored }: BeforeState, place: Place) => {
          const editor = await this.#open('update', place, way);
          return editor.planUpdate(await this.#locate(editor, input), stored);
        },
      },
    });
  }

  remove(forcible = false) {
    const force = z.boolean().optional().describe('Delete it even though it is in use');

    return defineTool({
      ...this.#common('remove'),
      ...this.#backing('remove', 'DELETE'),
      input: { [this.#argument]: reference(this.#resource), ...(forcible && { force }) },
      plan: async (input: JsonObject, place: Place) => {
        const editor = await this.#open(
          'remove',
          place,
          await this.#wayOfId('remove', place, input),
        );
        return editor.planDelete(await this.#locate(editor, input), input.force === true);
      },
      apply: async (plan, place: Place, input: JsonObject) => {
        const { target, data } = onlyStep(plan);
        const collection = await openCollection(this.#resource, place, data.way);
        const forceMayHelp = forcible && !input.force && !collection.adapter;
        await collection.send(data.request).catch((error: unknown) => {
          throw forceMayHelp ? suggestingForce(error) : error;
        });
        return { id: data.current?.id, name: target.name, deleted: true };
      },
      verify: async (plan, place: Place, { id }) =>
        verifyGone(await openCollection(this.#resource, place, onlyStep(plan).data.way), id ?? ''),
      undo: {
        reverse: async (plan, place) => {
          const { target, data } = onlyStep(plan);
          if (!this.#writing.create)
            return `A deleted ${this.#resource.nouns[0]} cannot be made again.`;
          const collection = await openCollection(this.#resource, place, data.way);
          const namesakes = await idsNamed(collection, target.name);
          const image = { way: data.way, stored: data.current?.stored, namesakes };
          return { tool: this.#name('create'), input: {}, image, formerId: data.current?.id };
        },
        restore: async (_, { way, stored, namesakes = [] }: BeforeState, place: Place) => {
          const editor = await this.#open('remove', place, way);
          const made = (await twinsOf(editor, stored)).find(({ id }) => !namesakes.includes(id));
          return made
            ? editor.planDelete(await locate(editor.collection, String(made.id)))
            : { steps: [] };
        },
      },
    });
  }

  #name(verb: Verb): string {
    return this.#writing[verb]?.name ?? `${PREFIXES[verb]}_${this.#resource.names[0]}`;
  }

  #common(verb: Verb) {
    const { module, target, tags } = this.#resource;
    const { description = '', tier, tags: more = [] } = this.#writing[verb] ?? {};
    return {
      name: this.#name(verb),
      module,
      tier: tier ?? (verb === 'remove' ? 'destructive' : 'write'),
      description,
      tags: [...tags, ...more],
      target,
    };
  }

  #needs(verb: Verb): Needs {
    const { needs, classic } = this.#resource;
    const able = classic?.store ?? (verb === 'remove' ? classic?.removal : undefined);
    return { ...needs, classic: able !== undefined };
  }

  #backing(verb: Verb, method: string) {
    const operations = operationsOf(this.#resource, method, verb === 'create' ? '' : '/{id}');
    return { needs: this.#needs(verb), operations };
  }

  #checkEdits(input: JsonObject, creating: boolean): void {
    const shape = bodyShape(this.#resource, this.#writing, creating);
    checkEdits(input, this.#writing.flags ?? {}, shape);
  }

  async #open(verb: Verb, place: Place, way?: ApiKind): Promise<ResourceEditor> {
    way ??= await wayFor(this.#needs(verb), place, `${DOING[verb]} ${this.#resource.nouns[1]}`);
    return new ResourceEditor(await openCollection(this.#resource, place, way), this.#writing);
  }

  async #classicCan(verb: Verb, { api }: Place): Promise<boolean> {
    return this.#needs(verb).classic === true && (await api.capabilities()).classic;
  }

  /** What the classic API made is known by its classic id, which only that API takes. */
  async #wayOfId(verb: Verb, place: Place, input: JsonObject): Promise<ApiKind | undefined> {
    const isClassicId = /^[\da-f]{24}$/.test(String(input[this.#argument]));
    return isClassicId && (await this.#classicCan(verb, place)) ? 'classic' : undefined;
  }

  /** Plans by the classic API what this console's Integration API is too old to say. */
  async #orClassic(editor: ResourceEditor, plan: (by: ResourceEditor) => Promise<Plan<Pending>>) {
    const { place } = editor.collection;
    try {
      return await plan(editor);
    } catch (error) {
      if (!(error instanceof BeyondRelease && (await this.#classicCan('update', place))))
        throw error;
      return plan(await this.#open('update', place, 'classic')).catch((second: unknown) => {
        throw hasCode(second, 'unsupported') ? error : second;
      });
    }
  }

  #locate({ collection }: ResourceEditor, input: JsonObject) {
    return locate(collection, String(input[this.#argument]));
  }

  async #send(plan: Plan<Pending>, place: Place): Promise<JsonObject> {
    const { way, request, current, next = {}, twinIds = [] } = onlyStep(plan).data;
    const editor = await this.#open('update', place, way);
    const { collection } = editor;
    const reply = await this.#settled(collection, await collection.send(request));
    const [answered, asked] = [collection.show(reply), collection.show(next)];
    if (typeof answered.id === 'string') return answered;
    if (current) return { ...asked, id: current.id };

    // A reply with no object has followed both a real creation and none, so only the list can tell.
    const twins = await twinsOf(editor, next).catch(() => undefined);
    if (!twins) return { ...asked, id: null };
    const made = twins.find(({ id }) => !twinIds.includes(id));
    return made ? { ...asked, ...made } : { ...asked, id: null, created: false };
  }

  /** Waits out a lag, since the result, the read-back and the undo all need the object as it ends up. */
  async #settled(collection: Collection, reply: JsonObject): Promise<JsonObject> {
    const { lagMs } = this.#writing;
    if (!lagMs) return reply;
    // The change has been made, so an interruption or a failed read must not report it as failed.
    return sleep(lagMs, collection.place.signal)
      .then(() => collection.fetch(String(reply.id)))
      .catch(() => reply);
  }

  async #verify(plan: Plan<Pending>, place: Place, result: JsonObject): Promise<Verification> {
    const { way, current, next = {} } = onlyStep(plan).data;
    const editor = await this.#open('update', place, way);
    const { id, created } = result;
    if (typeof id !== 'string' && created !== false) {
      return { status: 'accepted', detail: 'It could not be read back: its id is not known.' };
    }
    const stored = typeof id === 'string' && (await fetchIfThere(editor.collection, id));
    if (!stored) {
      const what = `${this.#resource.nouns[0]} ${onlyStep(plan).target.name}`;
      return { status: 'mismatch', detail: `The controller took the request, but has no ${what}.` };
    }
    const actual = editor.settings(stored);
    // A new object's id is the controller's to give, whatever the request had to say.
    const wanted = { ...editor.settings(next), id: actual.id };
    const before = current && editor.settings(current.stored);
    return compare(actual, wanted, before, editor.comparison.sets);
  }

  /** Reverses a creation whose id is not known yet, by finding the object by its key. */
  async #removal(plan: Plan<Pending>, place: Place): Promise<Reversal | string> {
    if (!this.#writing.remove) return `The API cannot delete a ${this.#resource.nouns[0]}.`;
    const { way, next = {}, twinIds } = onlyStep(plan).data;
    const image = { way, stored: next, namesakes: twinIds };
    const expect = (await this.#open('remove', place, way)).state(next);
    return { tool: this.#name('remove'), input: {}, image, expect };
  }

  /** The controller may have altered what it was sent, so what it now holds is what to expect. */
  async #reversal(verb: Verb, plan: Plan<Pending>, { id }: JsonObject, place: Place) {
    const { way, current, next = {} } = onlyStep(plan).data;
    const editor = await this.#open(verb, place, way);
    const now = await editor.collection.fetch(String(id)).catch(() => next);
    return {
      tool: this.#name(verb),
      input: { [this.#argument]: id },
      image: current && { way, stored: current.stored },
      expect: editor.state(now),
    } satisfies Reversal;
  }

  /** Names need not be unique, so only one that was not there at the deletion counts. */
  async #refuseTwin(
    { collection }: ResourceEditor,
    { stored, namesakes = [] }: BeforeState,
  ): Promise<void> {
    const name = nameOf(this.#resource, collection.show(stored));
    if ((await idsNamed(collection, name)).every((id) => namesakes.includes(id))) return;
    throw new UnifiError('conflict', `There is a new ${this.#resource.nouns[0]} named ${name}.`, {
      hint: 'Rename or delete that one first, if the old one is to come back.',
    });
  }
}

async function idsNamed(collection: Collection, name: string): Promise<unknown[]> {
  const { data } = await collection.list();
  return data.filter((row) => nameOf(collection.resource, row) === name).map(({ id }) => id);
}

function suggestingForce(error: unknown): unknown {
  if (!hasCode(error, 'api_error', 'conflict') || (error.status ?? 500) >= 500) return error;
  const hint = 'If it is in use, move what uses it elsewhere, or add --force.';
  return new UnifiError(error.code, error.message, { hint, status: error.status });
}
