// One row of a site's configuration. Most rows are never compared, so each part is made on demand.
import type { ResourceEditor } from '../../resources/editor.ts';
import { splitClassic } from '../../resources/loaded-spec.ts';
import { nameOf } from '../../resources/resource.ts';
import { text } from '../../unifi/decode/fields.ts';
import type { JsonObject } from '../../util/values.ts';
import { keyText } from './key-text.ts';

export class LiveObject {
  readonly #editor: ResourceEditor;
  readonly #row: JsonObject;
  #shown: JsonObject | undefined;
  #key: string | undefined;

  /** `row` is as stored where the way is classic, and otherwise as listed. */
  constructor(editor: ResourceEditor, row: JsonObject) {
    this.#editor = editor;
    this.#row = row;
  }

  /** Its row in the list, as shown. */
  get shown(): JsonObject {
    return (this.#shown ??= this.#editor.collection.adapter?.show(this.#row) ?? this.#row);
  }

  get id(): string | null {
    return text(this.shown.id);
  }

  get name(): string {
    return nameOf(this.#editor.collection.resource, this.#named);
  }

  /** What identifies it, as `keyText` writes it. */
  get key(): string {
    return (this.#key ??= keyText(this.#editor.collection.resource.key(this.#named)));
  }

  /** A setting's row has its name as it is shown. */
  get #named(): JsonObject {
    return this.#editor.collection.resource.singleton ? this.#row : this.shown;
  }

  builtIn(): boolean {
    const { resource, adapter } = this.#editor.collection;
    const { shown } = this;
    return resource.builtIn(adapter?.backEnd.fields ? { classic: this.#row, ...shown } : shown);
  }

  /** The whole object as stored. On the Integration API this takes a request. */
  async stored(): Promise<JsonObject> {
    const { collection } = this.#editor;
    return collection.adapter || this.id === null ? this.#row : collection.fetch(this.id);
  }

  /** What a person can change, with ids and secrets. Much cheaper than `settings`. */
  async mappedSettings(): Promise<JsonObject> {
    return this.#editor.collection.adapter
      ? this.#editor.settingsIn(this.shown)
      : this.#editor.settings(await this.stored());
  }

  /** The same, with any `classic` fields. */
  async settings(): Promise<JsonObject> {
    const { adapter } = this.#editor.collection;
    const settings = await this.mappedSettings();
    if (!adapter?.backEnd.fields) return settings;
    return { ...settings, classic: splitClassic(adapter.showWhole(this.#row)).classic };
  }
}
