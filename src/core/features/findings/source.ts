// The data that checks read. Each source is read at most once for a site.
import type { Site } from '../../fleet/model.ts';
import type { ConsoleApi } from '../../unifi/api.ts';

export interface Source<Data> {
  /** Completes "Could not read …", as in "the Wi-Fi networks". */
  what: string;
  /** Made by `givenSource`, so its checks cannot be run on a site alone. */
  given?: true;
  /** Returns only the fields that checks use, so that the reply itself can be freed. */
  read(reader: SiteReader): Promise<Data>;
}

export function defineSource<Data>(what: string, read: Source<Data>['read']): Source<Data> {
  return { what, read };
}

/** A source that no controller can be asked for. The tool gives its data to `provide`. */
export function givenSource<Data>(what: string): Source<Data> {
  return { what, given: true, read: () => Promise.reject(new Error(`Nothing provided ${what}.`)) };
}

export class SiteReader {
  readonly api: ConsoleApi;
  readonly site: Site;
  readonly #reads = new Map<Source<unknown>, Promise<unknown>>();

  constructor(api: ConsoleApi, site: Site) {
    this.api = api;
    this.site = site;
  }

  /** From now on, checks get this data in place of the source's own. */
  provide<Data>(source: Source<Data>, data: Data): void {
    this.#reads.set(source, Promise.resolve(data));
  }

  get<Data>(source: Source<Data>): Promise<Data> {
    const reading = this.#reads.get(source) ?? source.read(this);
    this.#reads.set(source, reading);
    return reading as Promise<Data>;
  }
}
